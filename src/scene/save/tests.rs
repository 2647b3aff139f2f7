use std::collections::BTreeMap;

use super::*;

const SCENE: &str = r##"# 页面: a = 1
format = 1
sky.ambient = 0.50   # dotted

[book.main]   # a header
pages = 'a # b.pdf'
params = { tilt = -0.3, lead = 1_2e-1 }  # inline
  position = [
    0.70,  # x
    0, 0x10,
  ]

[book.main.leaf.3]
hard = true

[sheet]
card = { size = [2, 2.8], params = {}, 3.params.radius = +1 }

[sheet."a card".params]
radius = 0.7

[mesh.empty]
[ground]
params.scale = 2 # no line end follows"##;

fn values(body: &str) -> BTreeMap<String, (Value, Range<usize>)> {
    let entries = entry::of_file(&Text::new("scene.toml", body)).unwrap().into_iter();
    let values = entries.filter(|entry| entry.value != Value::Unset);
    values.map(|entry| (entry.address, (entry.value, entry.value_span.bytes))).collect()
}

fn saved(body: &str, address: &str, value: &Value) -> String {
    with_values(&Text::new("scene.toml", body), &[(address.into(), value.clone())]).unwrap()
}

fn any_value(random: &mut fastrand::Rng) -> Value {
    let mut number = || f64::from(random.i32(-5000..5000)) / 10_f64.powi(random.i32(0..5));
    let numbers = [number(), number(), number()];
    match random.u8(0..6) {
        0 => Value::Unset,
        1 => Value::Switch(random.bool()),
        2 => Value::Text(
            (0..random.usize(0..6))
                .filter_map(|_| random.choice("a\"'\\#]页\n".chars().collect::<Vec<_>>()))
                .collect(),
        ),
        3 => Value::vector(numbers.into_iter().take(random.usize(2..4))),
        _ => Value::Number(numbers[0]),
    }
}

/// What is left of each text without the start and the end that they share.
fn differences<'a>(a: &'a str, b: &'a str) -> [&'a [u8]; 2] {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|text| &text.as_bytes()[start..]);
    let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    [a, b].map(|text| &text[..text.len() - end])
}

#[test]
fn saving_any_value_changes_only_its_own_text() {
    let tables = [
        "sky",
        "sun",
        "book.main",
        "book.main.leaf.3",
        "book.main.leaf.4",
        "sheet.card",
        "sheet.card.3",
        "sheet.a card",
        "mesh.empty",
        "ground",
    ];
    let keys = [
        "ambient",
        "position",
        "hard",
        "size",
        "params.lead",
        "params.tilt",
        "params.radius",
        "params.scale",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..40 {
        let mut before = if round % 2 == 0 { SCENE.into() } else { SCENE.replace('\n', "\r\n") };
        for _ in 0..25 {
            let address =
                format!("{}.{}", random.choice(tables).unwrap(), random.choice(keys).unwrap());
            let value = any_value(&mut random);
            let after = saved(&before, &address, &value);
            let context = format!("{address} = {value}\n{before}\n---\n{after}");
            let [mut old, mut new] = [&before, &after].map(|body| values(body));
            match (old.remove(&address), new.remove(&address)) {
                (Some((_, old)), Some((written, new))) => {
                    assert_eq!(written, value, "{context}");
                    assert_eq!(before[..old.start], after[..new.start], "{context}");
                    assert_eq!(before[old.end..], after[new.end..], "{context}");
                }
                (None, Some((written, _))) => {
                    assert_eq!(written, value, "{context}");
                    assert!(differences(&before, &after)[0].is_empty(), "{context}");
                    let has_own_line_ends = round % 2 == 0
                        || after.matches('\n').count() == after.matches("\r\n").count();
                    assert!(has_own_line_ends, "{context}");
                }
                (_, None) => {
                    assert_eq!(value, Value::Unset, "{context}");
                    assert!(differences(&before, &after)[1].is_empty(), "{context}");
                }
            }
            let others = |values: BTreeMap<_, (Value, _)>| -> Vec<(String, Value)> {
                values.into_iter().map(|(address, (value, _))| (address, value)).collect()
            };
            assert_eq!(others(old), others(new), "{context}");
            before = after;
        }
    }
}

#[test]
fn numbers_are_written_as_a_person_would() {
    let through_f32 = Value::Number(0.7_f32.into());
    assert_eq!(saved("[a]\nb = 1 # c\n", "a.b", &through_f32), "[a]\nb = 0.7 # c\n");
    let moved = saved(SCENE, "book.main.position", &Value::vector([0.7, 2.0, 16.0]));
    assert_eq!(moved, SCENE.replace("    0, 0x10", "    2, 0x10"));
}
