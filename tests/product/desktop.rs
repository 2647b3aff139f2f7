//! A virtual display with the real window on it, and a mouse and a keyboard.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use glam::{UVec2, Vec2};
use leafwright::content::Image;

use crate::support::*;

pub struct Desktop<'a> {
    pub window: Running,
    _manager: Option<Running>,
    _server: Running,
    display: String,
    folder: &'a Folder,
}

impl<'a> Desktop<'a> {
    /// Runs the binary in `folder`, with its stderr in `errors.txt` and its home there too.
    pub fn launch(folder: &'a Folder, arguments: &[&str]) -> Self {
        Self::of(folder, folder.command(arguments))
    }

    /// The same, under a window manager.
    pub fn managed(folder: &'a Folder, arguments: &[&str]) -> Self {
        Self::start(folder, folder.command(arguments), true)
    }

    pub fn of(folder: &'a Folder, window: Command) -> Self {
        Self::start(folder, window, false)
    }

    fn start(folder: &'a Folder, mut window: Command, is_managed: bool) -> Self {
        let mut server = Command::new("Xvfb");
        // It would restart each time `xdotool` leaves, and turn away a window that comes just then.
        server.arg("-noreset");
        server
            .args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x720x24", "-fbdir"])
            .arg(folder.path(""));
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let display = format!(
            ":{}",
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
        );

        let _manager = is_managed.then(|| {
            let mut manager = Command::new("openbox");
            manager.args(["--startup", &format!("touch {}", folder.path("managed").display())]);
            manager.env("DISPLAY", &display).env("HOME", folder.path("home"));
            let manager = Running(manager.stdout(Stdio::null()).spawn().unwrap());
            eventually("a manager", || folder.path("managed").exists().then_some(()));
            manager
        });
        window
            .env("DISPLAY", &display)
            .stderr(fs::File::create(folder.path("errors.txt")).unwrap());
        ["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"]
            .iter()
            .for_each(|name| _ = window.env(name, folder.path("home")));
        let desktop = Self {
            window: Running(window.spawn().unwrap()),
            _manager,
            _server: server,
            display,
            folder,
        };
        eventually("a window", || {
            desktop.xdotool("search --onlyvisible --name Leafwright$ windowfocus").then_some(())
        });
        desktop
    }

    pub fn xdotool(&self, words: &str) -> bool {
        self.client("xdotool").args(words.split(' ')).output().unwrap().status.success()
    }

    /// A program to run on this display.
    pub fn client(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display);
        command
    }

    pub fn await_screen(&self, what: &str, is_so: impl Fn(&Image) -> bool) -> Image {
        eventually(what, || Some(self.screen()).filter(&is_so))
    }

    pub fn act(&self, words: &str) {
        assert!(self.xdotool(words), "xdotool {words}");
    }

    pub fn move_to(&self, at: Vec2) {
        self.act(&format!("mousemove {} {}", at.x.round(), at.y.round()));
    }

    /// The server keeps its screen in an XWD file, which ends with the pixels as BGRX.
    pub fn screen(&self) -> Image {
        let (file, size) =
            (fs::read(self.folder.path("Xvfb_screen0")).unwrap(), UVec2::new(1280, 720));
        let mut pixels = file[file.len() - 4 * size.element_product() as usize..].to_vec();
        pixels
            .as_chunks_mut()
            .0
            .iter_mut()
            .for_each(|[b, _, r, _]: &mut [u8; 4]| std::mem::swap(b, r));
        Image { size, pixels }
    }
}

impl Drop for Desktop<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("The window said:\n{}", self.folder.read("errors.txt"));
        }
    }
}
