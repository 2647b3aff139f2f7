// Ten seconds: the book opens, one leaf turns slowly, and the rest fly by as the camera circles.

let album = book("main");

// A single turn starts from the corner, and floats down with its edge trailing.
album.curve("lead", keyframes([[0, 2.5], [0.6, 1], [1, -0.3]]));

wait(0.5);
album.open(1.2);
marker("turn");
album.turn(1, 1.8);
marker("riffle");
together(
    || album.go_to(album.pages - 4, 5.5, "sine_in_out"),
    || camera().orbit(40, 6.5, "smooth"),
);
