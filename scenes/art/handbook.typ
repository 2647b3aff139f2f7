// The demo book. To rebuild handbook.pdf, run this here, after `pip install typst`:
//
//   python -c "import typst; typst.compile('handbook.typ', 'handbook.pdf', ignore_system_fonts=True)"

#import "botany.typ": *
#import "plates.typ"

#set document(title: "Leafwright: A Handbook of Turning Pages", date: none)
#set page(width: 400pt, height: 560pt, fill: paper, margin: (inside: 58pt, outside: 36pt, top: 76pt, bottom: 40pt))
#set text(font: "Libertinus Serif", size: 18.5pt, fill: ink, hyphenate: false)
#set par(leading: 0.56em, spacing: 1.05em)
#show heading: it => block(below: 24pt, text(38pt, pine, weight: "regular", style: "italic", it.body))
#show raw: set text(font: "DejaVu Sans Mono", size: 14pt)
#show raw.where(block: false): it => box(text(rust, it))

#let label-text(body, size: 16pt, fill: rust) = text(size, fill, tracking: 0.09em, smallcaps(body))

// One small colouring serves WGSL, TOML, Rhai and the shell.
#let coloured(source, plain, comment, keyword, call, value) = {
  let token = regex("(//.*)|\b(struct|fn|let|return|leafwright)\b|(\w+\(|(?m:^\[.*\])|\B--?[a-z]+)|(\".*?\"|\b\d[\d.]*)|\w+|(?s:.)")
  set par(leading: 0.62em)
  for found in source.matches(token) {
    let kind = found.captures.position(capture => capture != none)
    let fill = if kind == none { plain } else { (comment, keyword, call, value).at(kind) }
    if found.text == "\n" { linebreak() } else {
      text(fill, found.text.trim("("))
      if found.text.ends-with("(") { text(plain, "(") }
    }
  }
}
#show raw.where(block: true): it => block(
  width: 100%, fill: mix(paper, cream, 0.7), inset: (y: 11pt, x: 6pt), outset: (x: 4pt), radius: 2pt, spacing: 15pt,
  coloured(it.text, ink, moss, rust, teal, wine),
)

#let plate(art) = page(background: art)[]

// A page of text over `art`, under a running head with the page number at its outer end.
#let lesson(art, body) = page(background: art, header-ascent: 28pt, header: context {
  let number = here().page()
  let parts = (text(15pt, rust, str(number)), line(length: 100%, stroke: pen(ochre, 0.7)), label-text(size: 14pt)[leafwright])
  grid(columns: (auto, 1fr, auto), gutter: 10pt, align: horizon, ..if calc.even(number) { parts } else { parts.rev() })
}, body)

#let pairs(..cells) = table(
  columns: (auto, 1fr), inset: (x: 0pt, y: 7pt), align: (left + horizon, right + horizon),
  stroke: (_, y) => if y > 0 { (top: pen(mix(ochre, paper, 0.45), 0.6)) }, ..cells,
)

#let slider(name, fill, value, body) = block(spacing: 32pt, {
  grid(columns: (96pt, 1fr), align: horizon, text(fill, font: "DejaVu Sans Mono", weight: "bold", 15pt, name), box(height: 0pt, {
    trace(((0, 0), (206, 0)), pen(mix(fill, paper, 0.75), 4))
    trace(((0, 0), (206 * value, 0)), pen(fill, 4))
    disc(206 * value, 0, 6.5, paper, stroke: pen(fill, 2.5))
  }))
  block(above: 14pt, body)
})

#plate({
  plates.front-cover
  caption(208, 102, text(37pt, gold, tracking: 0.07em, weight: "semibold")[LEAFWRIGHT])
  caption(208, 148, text(20pt, cream, style: "italic")[A Handbook of Turning Pages])
  caption(208, 484, label-text(fill: gold)[open me])
})

#plate(plates.endpaper)

#lesson(plates.meadow(1, pine, sage, rust))[
  #heading(outlined: false, bookmarked: true)[Contents]
  #show outline.entry: entry => block(spacing: 24pt, link(entry.element.location(), text(20pt, {
    entry.body()
    box(width: 1fr, inset: (x: 8pt), text(ochre, repeat(gap: 5pt)[.]))
    text(rust, entry.page())
  })))
  #v(8pt)
  #outline(title: none)
]

#plate(plates.moonlit-ferns)

#lesson(plates.meadow(2, night, sage, ochre, height: 84))[
  = Turn a page
  Take it anywhere and drag. Or click it, or use the arrow keys.

  #pairs(
    label-text[home, end], [riffle to either cover],
    label-text[right-drag], [orbit],
    label-text[middle-drag], [pan],
    label-text[wheel], [zoom],
    label-text[F], [frame the book],
    label-text[tab], [hide the panel],
  )

  #v(8pt)
  #align(center)[
    _Now zoom in on this:_
    #block(above: 12pt, width: 110pt, text(4pt)[
      You found the small print. A leaf is one sheet of a book, and a page is one side of a leaf.
      A wright is someone who makes things. Press F to see the whole book again.
    ])
  ]
]

#lesson(plates.meadow(4, wine, coral, ochre))[
  = Three sliders
  Three numbers shape every turn.

  #slider("progress", rust, 0.45)[How far the page has gone: 0 lies on the right, and 1 on the left.]
  #slider("tilt", teal, 0.7)[Which corner lifts first. Below 0, it is the bottom one.]
  #slider("lead", pine, 0.23)[How far the edge runs ahead: 0 is a stiff board, and 8 a tight roll.]
]

#plate(plates.slider-plate)

#lesson(plates.roll-plate)[
  = One function
  A curl is one WGSL function that says where each point of the page goes. The one opposite is a whole effect.

  Normals, shadows, dragging and sliders all follow from it.
]

#page(background: plates.code-plate, margin: (top: 44pt))[
  #show raw: it => text(font: "DejaVu Sans Mono", 14pt, coloured(it.text, paper, sage, coral, gold, mist))
  #label-text(fill: gold)[curl.wgsl]
  #v(4pt)
  ```
  struct Params {
    /// @range(0, 1) @grab
    progress: f32,
    /// @range(0.1, 2) @default(0.7)
    radius: f32,
  }

  fn deform(v: Vertex, p: Params)
      -> vec3f {
    let rolled = min(v.position.x,
      p.progress * v.size.x);
    let rest = v.position.x - rolled;
    let a = rolled / p.radius;
    return vec3f(
      p.radius * sin(a)
        + rest * cos(a),
      p.radius * (1.0 - cos(a))
        + rest * sin(a),
      v.position.z);
  }
  ```
]

#lesson(plates.meadow(5, pine, sage, coral))[
  = Save and see
  Start a project, and open it.

  ```
  leafwright new my-book
  leafwright my-book/scene.toml
  ```

  #pairs(
    `scene.toml`, [what is on the table],
    `curl.wgsl`, [how a page bends],
    `turns.rhai`, [when it turns],
  )

  Save any of the three, and the next frame shows it. A broken save changes nothing but the error panel.
]

#plate(plates.unfurling)

#plate(plates.instances)

#lesson(plates.meadow(6, teal, mist, rust))[
  = Set the scene
  A scene is a few lines of TOML.

  ```
  [book.main]
  pages = "album.pdf"
  params = { lead = 2 }
  ```

  The path to a value is its _address_. Scripts use the same address, and so does the command line.

  ```
  leafwright scene.toml \
    --set book.main.params.lead=6
  ```
]

#lesson(plates.meadow(7, wine, ochre, rust))[
  = Write a script
  A few lines of Rhai turn the pages.

  ```
  let album = book("main");
  wait(1);
  album.turn();
  album.go_to(12, 2); // in 2 s
  ```

  When you let go, a rule decides whether the page finishes its turn.

  ```
  fn release(drag) {
    drag.progress > 0.5
  }
  ```
]

#plate(plates.riffle)

#plate(plates.shelves)

#lesson(plates.meadow(9, pine, sage, ochre))[
  = Your own books
  Open a PDF, a comic in a CBZ, or a folder of pictures.

  ```
  leafwright album.pdf
  leafwright comic.cbz
  leafwright photos/
  ```

  Set `binding` to suit the book.

  #grid(
    columns: (1fr,) * 3, align: center, row-gutter: 10pt,
    plates.binding("left", rust), plates.binding("right", teal), plates.binding("top", moss),
    `"left"`, `"right"`, `"top"`,
  )
]

#lesson(plates.gust)[
  = Take it out
  As a picture of one moment,
  ```
  leafwright render scene.toml \
    -o turn.png --time 1.4
  ```
  as a model, curl and all,
  ```
  leafwright export scene.toml \
    -o page.obj
  ```
  or as a show, with no panels.
  ```
  leafwright play album.pdf
  ```
]

#page(margin: (left: 104pt, right: 80pt, top: 176pt), background: {
  plates.endpaper
  panel(82, 146, 260, 268, paper)
  panel(90, 154, 244, 252, none, stroke: pen(rust, 0.8))
  at(190, 378, size: 0.44, leaf(moss, veins: paper))
})[
  #set align(center)
  #set text(15pt)
  #show heading: it => block(below: 16pt, text(26pt, pine, weight: "regular", style: "italic", it.body))
  #v(4pt)
  #heading(outlined: false, bookmarked: true)[Colophon]
  Set with Typst in Libertinus Serif \ (SIL Open Font License) \ and DejaVu Sans Mono \ (Bitstream Vera License).

  Every plant is grown from a rule, and every turning page is drawn from the formula that moves it.
]

#plate({
  plates.back-cover
  caption(192, 356, text(20pt, cream, style: "italic")[Write one function. \ The rest follows.])
  caption(192, 484, label-text(fill: gold)[leafwright])
})
