use crate::support::checkout;

#[test]
fn the_scene_reference_is_up_to_date() {
    let (path, generated) = (checkout("docs/scene-reference.md"), leafwright::scene::reference());
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == generated,
        "run `UPDATE=1 cargo test --test product reference`"
    );
}
