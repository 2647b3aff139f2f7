// The handbook's illustrations, each drawn for a page of 400 by 560.

#import "botany.typ": *
#import "curls.typ": lifted-page, paper-edge, roll-edge

#let ground(fill) = panel(0, 0, 400, 560, fill)

// Book cloth. The weave keeps off both side edges, because the spine takes its colour from there.
#let cloth = {
  ground(pine)
  for (k, thread) in (pine.lighten(3%), pine.darken(9%)).enumerate() {
    let warp = range(110).map(i => 16 + 368 * chance(i, k)).map(x => ((x, 0), (x, 560)))
    let weft = range(150).map(i => 560 * chance(k, i, 2)).map(y => ((16, y), (384, y)))
    lines(warp + weft, pen(thread, 0.45))
  }
}

// Gold tooling round a board, about the centre line x.
#let tooling(x) = {
  panel(x - 166, 24, 332, 512, none, stroke: pen(gold, 2))
  panel(x - 160, 30, 320, 500, none, stroke: pen(gold, 0.7))
  for (dx, y, heading) in ((-149, 41, 0deg), (149, 41, 90deg), (149, 519, 180deg), (-149, 519, 270deg)) {
    at(x + dx, y, turn: heading, {
      at(3, 3, turn: 45deg, size: 0.3, leaf(gold, veins: pine))
      for (turn, flip) in ((0deg, false), (90deg, true)) {
        at(0, 0, turn: turn, flip: flip, sprig(8, 2, 36, gold, leaves: 4, reach: 12, heading: 14deg, bend: -24deg))
      }
      disc(0, 0, 2.6, gold)
    })
  }
}

#let wreath(x, y, radius, ..look) = for flip in (false, true) {
  at(x, y + radius, turn: if flip { 180deg } else { 0deg }, flip: flip,
    sprig(-radius / 12, 0, radius * 2.86, gold, heading: 3deg, bend: -164deg, ..look))
}

#let front-cover = {
  cloth
  tooling(208)
  disc(208, 322, 100, wine, stroke: pen(gold, 2))
  disc(208, 322, 94, none, stroke: pen(gold, 0.6))
  wreath(208, 322, 122, leaves: 25, reach: 27, veins: pine)
  fern(212, 412, 256, gold, cream, reach: 56, pairs: 27, heading: -118deg, bend: 70deg, coil: 600deg)
}

#let back-cover = {
  cloth
  tooling(192)
  wreath(192, 236, 72, leaves: 17, reach: 22, veins: pine)
  disc(192, 236, 52, wine, stroke: pen(gold, 1.5))
  at(186, 275, turn: -84deg, size: 0.74, ginkgo(gold, wine))
}

#let endpaper = {
  ground(wine)
  for row in range(-1, 12) {
    for column in range(6) {
      let (x, y) = (80 * column + 40 * calc.rem(row + 2, 2), 50 * row + 42)
      let fill = if calc.even(row) { ochre } else { rust }
      at(x - 3, y + 26, turn: -90deg, size: 0.58, ginkgo(fill, wine))
      disc(x, y + 40, 2, coral)
    }
  }
}

// A border of plants for the foot of a page of text.
#let meadow(seed, dark, light, bloom, height: 104, air: paper) = {
  for (layer, fill) in (mix(light, air, 0.45), light, dark).enumerate() {
    for i in range(7) {
      let r(k) = chance(seed, layer, i, k)
      let x = 60 * i + 20 * layer + 14 * r(0) - 8
      let length = height * lerp(0.7, 1, r(1)) * (1 - 0.13 * layer)
      let bend = lerp(-50deg, 50deg, r(2))
      if layer == 2 and calc.even(i + seed) {
        flower(x, 552, length * 1.2, dark, bloom, dark, radius: height / 6, bend: bend / 2)
      } else {
        sprig(x, 554, length, fill, leaves: 7, reach: height / 4, width: lerp(18, 34, r(3)), bend: bend)
      }
    }
  }
  hill(400, 545, 560, dark, phase: seed, rise: 4)
}

#let moonlit-ferns = {
  ground(night)
  disc(214, 176, 118, ochre)
  for radius in (128, 142, 162, 190) { disc(214, 176, radius, none, stroke: pen(mix(ochre, night, radius / 230), 0.7)) }
  let far = mix(night, teal, 0.4)
  fern(36, 580, 470, far, far, reach: 60, pairs: 34, heading: -86deg, bend: -2deg, coil: -420deg)
  fern(350, 590, 400, far, far, reach: 60, pairs: 32, heading: -94deg, bend: 4deg, coil: 460deg)
  fern(206, 580, 680, mix(moss, sage, 0.5), pine, reach: 116, pairs: 34, heading: -108deg, bend: 30deg, coil: 640deg)
  fern(304, 590, 270, ochre, cream, reach: 54, pairs: 24, heading: -98deg, bend: 20deg, coil: 560deg)
  fern(92, 590, 230, ochre, cream, reach: 52, pairs: 20, heading: -80deg, bend: -24deg, coil: -560deg)
}

// Three rows of pages. Along each row, one parameter changes.
#let slider-plate = {
  let rows = (
    ("progress", rust, (0.22, 0.38, 0.55), (lead: 2)),
    ("tilt", teal, (-0.4, 0, 0.4), (progress: 0.4, lead: 2)),
    ("lead", pine, (0, 2, 8), (progress: 0.3)),
  )
  for (row, (name, fill, values, pose)) in rows.enumerate() {
    let y = row * 560 / 3
    panel(0, y, 400, 188, fill)
    caption(218, y + 14, text(22pt, paper, style: "italic", name))
    for (i, value) in values.enumerate() {
      at(68 + 112 * i, y + 116, lifted-page(36, fill, ..pose, ..((name): value)))
      caption(96 + 112 * i, y + 162, text(16pt, cream, str(value)))
    }
  }
}

// `spine_roll` as `progress` grows, with the normals of the last pose.
#let roll-plate = {
  panel(0, 270, 400, 290, rust)
  at(104, 530, {
    for t in steps(22) { trace(roll-edge(130, 0.62 * t, 0.7), pen(mix(coral, gold, t), 1.1)) }
    let edge = roll-edge(130, 0.62, 0.7)
    for (x, y, angle) in edge.chunks(3).map(array.first) {
      at(x, y, turn: -90deg - angle, {
        trace(((0, 0), (22, 0)), pen(cream, 1))
        shape(((28, 0), (20, 3), (20, -3)), cream)
      })
    }
    trace(edge, pen(paper, 4))
    disc(0, 0, 5, paper)
  })
}

#let code-plate = {
  ground(night)
  meadow(3, teal, mix(teal, night, 0.4), ochre, height: 62, air: night)
}

// One fern, drawn again as one number changes.
#let unfurling = {
  ground(cream)
  disc(226, 214, 156, gold)
  hill(400, 440, 560, ochre, phase: 1, rise: 16)
  for (i, t) in steps(3).enumerate() {
    fern(102 + 68 * i, 560, lerp(290, 540, t), ..((wine, rust), (rust, wine), (teal, night), (pine, moss)).at(i),
      reach: lerp(34, 84, t * t), pairs: 38, heading: -85deg, bend: lerp(-6deg, -4deg, t), coil: lerp(-860deg, -150deg, t))
  }
  hill(400, 520, 560, pine, phase: 3)
}

// Many instances, and one with a value of its own.
#let instances = {
  ground(teal)
  for row in range(-1, 6) {
    for column in range(-1, 5) {
      let (x, y) = (40 + 92 * column + 46 * calc.rem(row + 2, 2), 72 + 104 * row)
      let chosen = row == 2 and column == 2
      let fill = if chosen { rust } else { mix(mist, moss, calc.clamp(row / 6 + 0.25 * chance(row, column), 0, 1)) }
      if chosen { disc(x, y, 58, cream) }
      at(x, y, turn: if chosen { -48deg } else { -108deg + 8deg * (row + column) }, {
        trace(((-50, 0), (-38, 0)), pen(fill, 2.2))
        at(-42, 0, size: 0.92, leaf(fill, width: 34, veins: if chosen { cream } else { teal }))
      })
    }
  }
}

// A whole turn of `paper`, as a strobe would show it, under leaves set on the golden angle.
#let riffle = {
  let (x, y) = (216, 490)
  ground(wine)
  for i in range(440) {
    let (radius, angle) = (26 * calc.sqrt(i), calc.rem(137.508 * i, 360) * -1deg)
    let (dx, dy) = polar(radius, angle)
    let clears-pages = calc.norm(dx / 156, dy / 124) > 1
    if dy < -12 and calc.abs(dx) < 240 and clears-pages {
      let fill = mix(ochre, rust, calc.clamp((radius - 130) / 280, 0, 1))
      at(x + dx, y + dy, turn: angle, size: 0.28 + radius / 1800, leaf(fill, veins: wine))
    }
  }
  panel(0, y + 16, 400, 60, night)
  at(x, y, {
    let edges = steps(24).map(t => paper-edge(76, progress: t, lead: 0.5))
    for (i, (a, b)) in edges.windows(2).enumerate() {
      shape(a + b.rev(), mix(gold, paper, i / 23), stroke: pen(rust, 0.9))
    }
    panel(-152, 0, 304, 12, cream)
    lines((3, 6, 9).map(y => ((-152, y), (152, y))), pen(ochre, 0.6))
    panel(-160, 12, 320, 7, moss, radius: 2)
    panel(-20, 6, 40, 19, moss, radius: 9)
  })
}

#let shelves = {
  ground(night)
  let cloths = (rust, teal, ochre, moss, cream, wine, sage, coral)
  for shelf in range(3) {
    let floor = 176 + 180 * shelf
    let x = -8
    for i in range(13) {
      let r(k) = chance(shelf, i, k)
      let fill = cloths.at(calc.rem(3 * i + 5 * shelf, 8))
      let trim = if fill in (ochre, cream, sage, coral) { wine } else { gold }
      let faces-out = i == (5, 1, 4).at(shelf)
      let (width, height) = if faces-out { (104, 146) } else { (calc.round(lerp(22, 38, r(0))), calc.round(lerp(108, 150, r(1)))) }
      let (middle, head) = (x + width / 2, floor - height)
      panel(x, head, width, height, fill, radius: 2)
      if faces-out {
        panel(x + 8, head + 8, width - 16, height - 16, none, stroke: pen(trim, 1))
        (
          fern(middle - 4, floor - 16, 140, trim, trim, reach: 30, pairs: 16, heading: -96deg, bend: 16deg, coil: 380deg),
          at(middle - 4, floor - 34, turn: -90deg, size: 0.8, ginkgo(trim, fill)),
          sprig(middle, floor - 18, 86, trim, leaves: 8, reach: 32, veins: fill),
        ).at(shelf)
      } else {
        lines((head + 10, head + 14, floor - 14, floor - 10).map(y => ((x + 2, y), (x + width - 2, y))), pen(trim, 1))
        if r(2) < 0.5 { sprig(middle, floor - 26, height - 66, trim, leaves: 7, reach: 13) } else {
          panel(x + 4, head + 24, width - 8, 30, trim)
          rosette(middle, floor - 40, 8, trim, petals: 6)
        }
      }
      x += width + 2
    }
    panel(0, floor, 400, if shelf == 2 { 24 } else { 9 }, mix(ochre, wine, 0.55))
  }
}

// A closed book with its spine on one side.
#let binding(side, fill) = box(width: 50pt, height: 64pt, {
  panel(0, 0, 50, 64, fill, radius: 2)
  panel(..(left: (0, 0, 8, 64), right: (42, 0, 8, 64), top: (0, 0, 50, 8)).at(side), night)
  let (x, y, turn) = (left: (45, 32, 180deg), right: (5, 32, 0deg), top: (25, 52, -90deg)).at(side)
  at(x, y, turn: turn, size: 0.32, leaf(cream, veins: fill))
})

// Leaves blown off the page.
#let gust = {
  hill(400, 474, 560, teal, phase: 0.4, rise: 16)
  hill(400, 524, 560, night, phase: 2, rise: 10)
  for i in range(17) {
    let fill = (ochre, rust, cream, coral, sage).at(calc.rem(i, 5))
    let (x, y) = (23 * i - 6, 528 - 2.4 * i + (if calc.even(i) { 17 } else { -17 }) + 10 * calc.sin(i / 2))
    at(x, y, turn: lerp(-70deg, 10deg, chance(i)), size: lerp(0.36, 0.5, chance(i, 1)),
      if calc.rem(i, 3) == 0 { ginkgo(fill, teal) } else { leaf(fill, veins: teal) })
  }
}
