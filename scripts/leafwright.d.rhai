// Generated from src/script. `UPDATE=1 cargo test --test script` rewrites it.
module static;

/// The scene's `[book.name]`. Its keys and its shader's parameters are its properties, as for every object. `album.pages` counts its pages, and `album[12]` is one leaf.
fn book(name: ?) -> ?;

/// The scene's `[sheet.name]`. `wall[3]` is one instance, and `wall.count` counts them.
fn sheet(name: ?) -> ?;

/// The scene's `[mesh.name]`.
fn mesh(name: ?) -> ?;

/// The scene's `[forest.name]`.
fn forest(name: ?) -> ?;

/// The scene's camera.
fn camera() -> ?;

/// The scene's `[sun]`.
fn sun() -> ?;

/// The scene's `[sky]`.
fn sky() -> ?;

/// The scene's `[ground]`.
fn ground() -> ?;

/// The scene's `[world]`.
fn world() -> ?;

/// Every book, in an array. Each object has a `name`, and equals it: `book == "album"`.
fn books() -> ?;

/// The value in force, as the steps so far leave it.
fn get(address: ?) -> ?;

/// The value in force, as the steps so far leave it.
fn get(object: Object, key: String) -> ?;

/// Sets a value, from now on. It takes no time.
fn set(address: ?, value: ?) -> ?;

/// Sets a value, from now on. It takes no time.
fn set(object: Object, key: String, value: ?) -> ?;

/// Moves a number, vector or colour from where it is. Linear without an easing.
fn tween(address: ?, to: ?, seconds: ?) -> ?;

/// Moves a number, vector or colour from where it is. Linear without an easing.
fn tween(address: ?, to: ?, seconds: ?, easing: ?) -> ?;

/// Moves a number, vector or colour from where it is. Linear without an easing.
fn tween(object: Object, key: String, to: ?, seconds: ?) -> ?;

/// Moves a number, vector or colour from where it is. Linear without an easing.
fn tween(object: Object, key: String, to: ?, seconds: ?, easing: ?) -> ?;

/// Moves smoothly through keys, each `[seconds from now, value]`.
fn path(address: ?, keys: ?) -> ?;

/// Moves smoothly through keys, each `[seconds from now, value]`.
fn path(address: ?, keys: ?, easing: ?) -> ?;

/// Moves smoothly through keys, each `[seconds from now, value]`.
fn path(object: Object, key: String, keys: ?) -> ?;

/// Moves smoothly through keys, each `[seconds from now, value]`.
fn path(object: Object, key: String, keys: ?, easing: ?) -> ?;

/// Circles the camera around its target, anticlockwise from above.
fn orbit(camera: ?, degrees: ?, seconds: ?) -> ?;

/// Circles the camera around its target, anticlockwise from above.
fn orbit(camera: ?, degrees: ?, seconds: ?, easing: ?) -> ?;

/// Tweens every instance, each `delay` seconds after the one before. `delay` can be a closure, from an instance's number to its delay.
fn stagger(address: ?, to: ?, seconds: ?, delay: ?) -> ?;

/// Tweens every instance, each `delay` seconds after the one before. `delay` can be a closure, from an instance's number to its delay.
fn stagger(address: ?, to: ?, seconds: ?, delay: ?, easing: ?) -> ?;

/// Tweens every instance, each `delay` seconds after the one before. `delay` can be a closure, from an instance's number to its delay.
fn stagger(object: Object, key: String, to: ?, seconds: ?, delay: ?) -> ?;

/// Tweens every instance, each `delay` seconds after the one before. `delay` can be a closure, from an instance's number to its delay.
fn stagger(object: Object, key: String, to: ?, seconds: ?, delay: ?, easing: ?) -> ?;

/// Runs every instance along a curve, again every `period` seconds, each `phase` of a period ahead of the one before. `phase` can be a closure, from an instance's number to its phase. It takes no time, and goes on until another step takes the address.
fn wave(address: ?, curve: ?, period: ?, phase: ?) -> ?;

/// Runs every instance along a curve, again every `period` seconds, each `phase` of a period ahead of the one before. `phase` can be a closure, from an instance's number to its phase. It takes no time, and goes on until another step takes the address.
fn wave(object: Object, key: String, curve: ?, period: ?, phase: ?) -> ?;

/// Declares `params.name`, with a widget, and returns the value in force: a number, a switch, a vector, a "#rrggbb" colour or text.
fn param(name: ?, value: ?) -> ?;

/// Declares `params.name`, with a widget, and returns the value in force: a number, a switch, a vector, a "#rrggbb" colour or text.
fn param(name: ?, value: ?, min: ?) -> ?;

/// Declares `params.name`, with a widget, and returns the value in force: a number, a switch, a vector, a "#rrggbb" colour or text.
fn param(name: ?, value: ?, min: ?, max: ?) -> ?;

/// Gives `this.name` its first value. Handlers share `this`, and a reload keeps it.
fn remember(name: ?, value: ?) -> ?;

/// Loads a picture, so that a handler can set it.
fn preload(address: ?, picture: ?) -> ?;

/// Loads a picture, so that a handler can set it.
fn preload(object: Object, key: String, picture: ?) -> ?;

/// Turns one leaf, or so many one after another; negative is back. Each takes `seconds`, or the book's `turn_time`. A sheet turns too: its `progress` goes to 1, or back to 0.
fn turn(book: ?) -> ?;

/// Turns one leaf, or so many one after another; negative is back. Each takes `seconds`, or the book's `turn_time`. A sheet turns too: its `progress` goes to 1, or back to 0.
fn turn(book: ?, leaves: ?) -> ?;

/// Turns one leaf, or so many one after another; negative is back. Each takes `seconds`, or the book's `turn_time`. A sheet turns too: its `progress` goes to 1, or back to 0.
fn turn(book: ?, leaves: ?, seconds: ?) -> ?;

/// Turns many leaves, several in the air at once. The easing spans them all.
fn riffle(book: ?, leaves: ?, seconds: ?) -> ?;

/// Turns many leaves, several in the air at once. The easing spans them all.
fn riffle(book: ?, leaves: ?, seconds: ?, easing: ?) -> ?;

/// Riffles to a page, by default in twice the `turn_time`. Setting `page` jumps there.
fn go_to(book: ?, page: ?) -> ?;

/// Riffles to a page, by default in twice the `turn_time`. Setting `page` jumps there.
fn go_to(book: ?, page: ?, seconds: ?) -> ?;

/// Riffles to a page, by default in twice the `turn_time`. Setting `page` jumps there.
fn go_to(book: ?, page: ?, seconds: ?, easing: ?) -> ?;

/// Opens the cover of a closed book.
fn open(book: ?) -> ?;

/// Opens the cover of a closed book.
fn open(book: ?, seconds: ?) -> ?;

/// Closes the book, front cover up.
fn close(book: ?) -> ?;

/// Closes the book, front cover up.
fn close(book: ?, seconds: ?) -> ?;

/// Closes the book, back cover up.
fn close_back(book: ?) -> ?;

/// Closes the book, back cover up.
fn close_back(book: ?, seconds: ?) -> ?;

/// Lets time pass before the next step.
fn wait(seconds: ?) -> ?;

/// The time at which the next step starts. In a sequence, it counts from its start.
fn now() -> ?;

/// Starts closures, or an array of any number, at the same time, and waits for the longest.
fn together(steps: ?) -> ?;

/// Starts closures, or an array of any number, at the same time, and waits for the longest.
fn together(steps: ?, b: ?) -> ?;

/// Starts closures, or an array of any number, at the same time, and waits for the longest.
fn together(steps: ?, b: ?, c: ?) -> ?;

/// Starts closures, or an array of any number, at the same time, and waits for the longest.
fn together(steps: ?, b: ?, c: ?, d: ?) -> ?;

/// Names this moment of the timeline.
fn marker(name: ?) -> ?;

/// Makes the whole timeline, or the sequence that it is in, start again when it ends.
fn repeat() -> ?;

/// Records the steps of a closure, to play later. It takes no time.
fn sequence(name: ?, steps: ?) -> ?;

/// Starts a sequence by name, from the values and the page in force. It does not wait.
fn play(sequence: ?) -> ?;

/// Stops a sequence. Its values stay where they are.
fn stop(sequence: ?) -> ?;

/// Whether a sequence is playing.
fn playing(sequence: ?) -> ?;

/// A cubic Bezier curve, as in CSS.
fn bezier(x1: ?, y1: ?, x2: ?, y2: ?) -> ?;

/// A spring that comes to rest at 1. `bounce` is 0 (none) to 0.9, by default 0.4.
fn spring() -> ?;

/// A spring that comes to rest at 1. `bounce` is 0 (none) to 0.9, by default 0.4.
fn spring(bounce: ?) -> ?;

/// A smooth curve through keys, each `[t, value]` with t from 0 to 1. It never overshoots them.
fn keyframes(keys: ?) -> ?;

/// The value of any curve at `t`, from 0 to 1.
fn ease(curve: ?, t: ?) -> ?;

/// Progress against time, for the turns of every book and sheet. `album.curve = …` sets it for one.
fn turn_curve(curve: ?) -> ?;

/// Gives a parameter of a book's or a sheet's shader its value through each turn.
fn curve(book: ?, parameter: ?, curve: ?) -> ?;

/// A number from 0 up to 1 or, given both, from `low` up to `high`. The same on every run.
fn random() -> ?;

/// A number from 0 up to 1 or, given both, from `low` up to `high`. The same on every run.
fn random(low: ?) -> ?;

/// A number from 0 up to 1 or, given both, from `low` up to `high`. The same on every run.
fn random(low: ?, high: ?) -> ?;

/// Smooth noise from -1 to 1, with about one rise or fall a unit.
fn noise(x: ?) -> ?;

/// Smooth noise from -1 to 1, with about one rise or fall a unit.
fn noise(x: ?, y: ?) -> ?;

/// Chooses another run of `random` and `noise`.
fn seed(number: ?) -> ?;

/// The number or vector `t` of the way from one to the other.
fn mix(from: ?, to: ?, t: ?) -> ?;

/// `x`, kept between two limits.
fn clamp(x: ?, low: ?, high: ?) -> ?;

/// Rises smoothly from 0 to 1 as `x` goes from `low` to `high`.
fn smoothstep(low: ?, high: ?, x: ?) -> ?;
