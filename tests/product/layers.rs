use std::{fs, path::Path};

fn sources(path: &Path) -> Vec<String> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|it| it == "rs") => {
            fs::read_to_string(path).into_iter().collect()
        }
        Err(_) => Vec::new(),
    }
}

/// The modules named in `crate::a` and `crate::{a::b, c}`.
fn used_modules(source: &str) -> Vec<String> {
    let mut used = Vec::new();
    for path in source.split("crate::").skip(1) {
        let (mut depth, mut starts_name) = (0, true);
        for (at, letter) in path.char_indices() {
            match letter {
                '{' => (depth, starts_name) = (depth + 1, depth == 0),
                '}' => depth -= 1,
                ',' => starts_name = depth == 1,
                _ if starts_name && letter.is_alphabetic() => {
                    used.push(
                        path[at..].split(|it: char| !it.is_alphanumeric()).next().unwrap().into(),
                    );
                    starts_name = false;
                }
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }
    used
}

#[test]
fn a_module_uses_only_the_rows_above_it_in_the_architecture() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let architecture = fs::read_to_string(root.join("ARCHITECTURE.md")).unwrap();
    let is_row = |line: &&str| line.starts_with("| `");
    let rows = architecture.lines().skip_while(|line| !is_row(line)).take_while(is_row);
    let rows = rows.map(|line| {
        line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).collect::<Vec<_>>()
    });
    let mut above: Vec<&str> = Vec::new();
    for row in rows {
        for module in &row {
            let path = root.join("src").join(module);
            for used in [sources(&path), sources(&path.with_extension("rs"))]
                .concat()
                .iter()
                .flat_map(|it| used_modules(it))
            {
                assert!(used == *module || above.contains(&used.as_str()), "{module} uses {used}");
            }
        }
        above.extend(row);
    }
    let library = fs::read_to_string(root.join("src/lib.rs")).unwrap();
    let declared =
        library.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    let (mut declared, mut listed) = (declared.collect::<Vec<_>>(), above);
    declared.sort();
    listed.sort();
    assert_eq!(declared, listed);
    assert_eq!(used_modules("use crate::{a::{b, c}, d};\ncrate::e::f(g, h)"), ["a", "d", "e"]);
}
