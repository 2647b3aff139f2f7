// Diagrams of turning pages, computed with the formulas of the `paper` and `spine_roll` shaders.

#import "drawing.typ": *

#let (W, H) = (2, 2.8)

#let add(a, b) = a.zip(b).map(array.sum)
#let times(a, k) = a.map(n => n * k)
#let dot(a, b) = a.zip(b).map(array.product).sum()
#let cross((ax, ay, az), (bx, by, bz)) = (ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
#let norm(a) = calc.sqrt(dot(a, a))
#let sinc(x) = if x < 1e-6 { 1 } else { calc.sin(x) / x }
#let unit(t) = calc.clamp(t, 0, 1)

#let rotated(v, w) = {
  let a = norm(w)
  add(v, add(times(cross(w, v), sinc(a)), times(cross(w, cross(w, v)), calc.pow(sinc(a / 2), 2) / 2)))
}

// Where the point (x, z) of a flat page goes. `lead` is positive here.
#let turned(x, z, progress: 0.5, tilt: 0, lead: 2) = {
  let psi(s) = {
    let t = unit(progress * (1 + lead) - lead * (1 - s))
    calc.pi * t * t * (3 - 2 * t)
  }
  let c = 2 * tilt / H
  let arc = if c == 0 { x } else { calc.atan2(1 + c * z, c * x).rad() / c }
  let full = if c == 0 { W } else { calc.atan2(1 - calc.abs(tilt), c * W).rad() / c }
  let along = (2 * z + c * (x * x + z * z)) / (norm((c * x, 1 + c * z)) + 1)
  let a = calc.max(lead, 1e-6)
  let (first, last) = (0, 1).map(k => 1 - unit((progress * (1 + a) - k) / a))
  let cuts = (0, ..steps(8).map(t => lerp(first, last, t)), 1)
  let (q, t, e) = ((0, 0, 0), (calc.cos(psi(0)), calc.sin(psi(0)), 0), (0, 0, 1))
  for (u, v) in cuts.windows(2).filter(((u, v)) => v > u and arc > u * full) {
    let l = calc.min(arc - u * full, (v - u) * full)
    let w = add(times(e, (psi(v) - psi(u)) * l / ((v - u) * full)), times(cross(e, t), c * l))
    q = add(q, times(rotated(t, times(w, 0.5)), l * sinc(norm(w) / 2)))
    (t, e) = (rotated(t, w), rotated(e, w))
  }
  add(q, times(e, along))
}

// A page lifting off the one beneath, seen from above and in front. `size` is in points a unit.
#let lifted-page(size, ground, front: ochre, back: paper, ..pose) = {
  let project((x, y, z)) = (size * (x - 0.16 * z), size * (0.7 * z - 0.8 * y))
  let corners = ((0, 0, -H / 2), (W, 0, -H / 2), (W, 0, H / 2), (0, 0, H / 2)).map(project)
  shape(corners, ground.darken(30%), stroke: pen(mix(ground, back, 0.4), 0.7))

  let columns = 40
  let rows = if pose.at("tilt", default: 0) == 0 { 1 } else { 40 }
  let grid = steps(rows).map(v => steps(columns).map(u => turned(u * W, (v - 0.5) * H, ..pose)))
  let toward-eye = (0.16, 0.7 / 0.8, 1)
  let quads = for (far, near) in grid.windows(2) {
    range(columns).map(i => (far.at(i), far.at(i + 1), near.at(i + 1), near.at(i)))
  }
  for (a, b, c, d) in quads.sorted(key: quad => quad.map(p => p.at(1)).sum()) {
    let normal = cross(add(d, times(a, -1)), add(b, times(a, -1)))
    let light = calc.abs(dot(normal, (0.3, 0.95, 0))) / norm(normal)
    let colour = if dot(normal, toward-eye) > 0 { front } else { back }.darken(26% * (1 - light))
    shape((a, b, c, d).map(project), colour, stroke: pen(colour, 0.6))
  }
}

// The edge of a `paper` page, as points on the page.
#let paper-edge(size, ..pose) = steps(36).map(s => {
  let (x, y, _) = turned(s * W, 0, ..pose)
  (size * x, -size * y)
})

// The edge of a `spine_roll` page, as (x, y, angle).
#let roll-edge(size, progress, radius) = steps(48).map(u => {
  let rolled = calc.min(u, progress) * W
  let (a, rest) = (rolled / radius, u * W - rolled)
  (size * (radius * calc.sin(a) + rest * calc.cos(a)), -size * (radius * (1 - calc.cos(a)) + rest * calc.sin(a)), a * 1rad)
})
