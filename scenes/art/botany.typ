// Plants, grown from a stem and a rule for how it bends. Every leaf is 100 long and points along +x.

#import "drawing.typ": *

// Points (x, y, heading, t) along a stem. It bends evenly by `bend`, and by `coil` near the tip.
#let stem(x, y, length, heading: -90deg, bend: 0deg, coil: 0deg, n: 60) = {
  for t in steps(n) {
    let angle = heading + bend * t + coil * (0.6 * calc.pow(t, 4) + 0.4 * calc.pow(t, 14))
    ((x, y, angle, t),)
    let (dx, dy) = polar(length / n, angle)
    x += dx
    y += dy
  }
}

#let stalk(path, width, fill) = {
  let edge(side) = path.map(((x, y, angle, t)) => {
    let (dx, dy) = polar(width * (1 - 0.8 * t) / 2, angle + side * 90deg)
    (x + dx, y + dy)
  })
  shape(edge(1) + edge(-1).rev(), fill)
}

// A pointed leaf with one half in shade.
#let leaf(fill, width: 30, veins: none) = {
  let half(side, fill) = draw(curve(fill: fill, bezier((18, side * width), (62, side * width), (100, 0))))
  half(-1, fill)
  half(1, fill.darken(13%))
  if veins != none {
    let ribs = for x in (10, 24, 38, 52, 66) {
      let reach = width * 0.6 * calc.sin((x + 24) * 1.6deg)
      (((x + 16, -reach), (x, 0), (x + 16, reach)),)
    }
    lines((((0, 0), (92, 0)), ..ribs), pen(veins, 1.1))
  }
}

// One lobed leaflet of a fern.
#let pinna(fill) = {
  let lobes = 10
  let spine(t) = (100 * t, -9 * t * t)
  let side(sign) = for i in range(lobes) {
    let (x, y) = spine(i / lobes)
    let reach = sign * 14 * calc.pow(1 - i / lobes, 0.7)
    (bezier((x + 1, y + reach), (x + 19, y + reach * 1.5), spine((i + 0.95) / lobes)),)
  }
  draw(curve(fill: fill, ..side(1), curve.move(point((0, 0))), ..side(-1)))
  trace(steps(4).map(spine), pen(fill, 2.2))
}

#let ginkgo(fill, veins) = {
  let rim(angle) = {
    let notch = 15 * calc.exp(-calc.abs(angle.deg()) / 3.5)
    polar(62 - 10 * calc.pow(angle / 66deg, 2) - notch + 1.1 * calc.cos(angle * 22), angle)
  }
  let fan(angle, reach: 1) = (38 + reach * rim(angle).first(), reach * rim(angle).last())
  draw(curve(
    fill: fill,
    curve.move(point((24, 0))),
    bezier((46, -4), (54, -24), fan(-66deg)),
    ..range(-63, 67, step: 3).map(a => curve.line(point(fan(a * 1deg)))),
    bezier((54, 24), (46, 4), (24, 0)),
  ))
  lines(range(-55, 56, step: 10).map(a => (fan(a * 0.7deg, reach: 0.2), fan(a * 1deg, reach: 0.9))), pen(veins, 0.7))
  draw(curve(stroke: pen(fill, 2.2), curve.move(point((0, 6))), bezier((10, 2), (20, 0), (36, 0))))
}

// `reach` is the length of the longest leaflet. Its colour runs from `root` to `tip`.
#let fern(x, y, length, root, tip, reach: 60, pairs: 26, ..habit) = {
  let path = stem(x, y, length, n: 400, ..habit)
  for i in range(2 * pairs) {
    let u = i / (2 * pairs)
    let (x, y, angle, t) = path.at(int(400 * lerp(0.1, 0.97, 1 - calc.pow(1 - u, 1.7))))
    let size = reach / 100 * calc.min(1, 0.7 + 2 * u) * (1.45 * calc.pow(1 - t, 1.4) + 0.03)
    let side = if calc.even(i) { 1 } else { -1 }
    at(x, y, turn: angle + side * lerp(78deg, 56deg, t), size: size, flip: side < 0, pinna(mix(root, tip, t)))
  }
  stalk(path.chunks(4).map(array.first), reach / 17, mix(root, tip, 0.4))
}

// Leaves in turn on either side of a stem, and one at its end.
#let sprig(x, y, length, fill, leaves: 9, reach: 30, width: 28, veins: none, ..habit) = {
  let path = stem(x, y, length, n: 2 * leaves + 2, ..habit)
  stalk(path, reach / 13, fill)
  for i in range(1, leaves + 2) {
    let (x, y, angle, t) = path.at(2 * i)
    let side = if i > leaves { 0 } else if calc.even(i) { 1 } else { -1 }
    at(x, y, turn: angle + side * 44deg, size: reach / 100 * (1.1 - 0.35 * t), leaf(fill, width: width, veins: veins))
  }
}

#let rosette(x, y, radius, fill, petals: 8, turn: 0deg, ..look) = for i in range(petals) {
  at(x, y, turn: turn + i * 360deg / petals, size: radius / 100, leaf(fill, ..look))
}

#let flower(x, y, length, green, petal, heart, radius: 14, ..habit) = {
  let path = stem(x, y, length, n: 12, ..habit)
  let (x, y, ..) = path.last()
  stalk(path, radius / 6, green)
  rosette(x, y, radius, petal, petals: 10)
  disc(x, y, radius / 4, heart)
}

#let hill(width, y, floor, fill, phase: 0, rise: 9) = shape(
  steps(40).map(t => (t * width, y + rise * calc.sin(5 * t + phase))) + ((width, floor), (0, floor)),
  fill,
)
