// A kiosk's attract loop. A touch stops it, and it starts again when the room has gone quiet.

const QUIET_SECONDS = 30;
const READING_SECONDS = 3;

sequence("attract", || {
    let album = book("main");
    album.close(1.5);
    wait(2);
    for leaf in 1..album.pages / 2 {
        album.turn(1, 1.4);
        wait(READING_SECONDS);
    }
    repeat();
});
play("attract");

fn on_idle(seconds) {
    if seconds >= global::QUIET_SECONDS && !playing("attract") {
        play("attract");
    }
}
