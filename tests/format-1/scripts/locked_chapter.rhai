// A chapter that stays shut until the reader finds its button.

const LAST_OPEN_PAGE = 7;
const BUTTON_PAGE = 6;

remember("unlocked", false);

fn can_turn(book, from, to) {
    to <= global::LAST_OPEN_PAGE || this.unlocked
}

fn on_click(object, page, uv) {
    let on_button = page == global::BUTTON_PAGE && uv.y > 0.25 && uv.y < 0.75;
    if on_button && !this.unlocked {
        this.unlocked = true;
        print("unlocked");
        object.turn();
        return true;    // the click does nothing else
    }
}
