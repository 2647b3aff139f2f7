//! Video, through an ffmpeg that reads raw frames from a pipe.

use std::{
    ffi::OsString,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
};

use glam::UVec2;

use crate::{
    diagnostic::{Diagnostic, Result},
    output::{
        Bits, Pixels,
        file::{Draft, unwritable},
    },
};

const MAX_COMPLAINT_BYTES: u64 = 2000;

/// Left to itself, ffmpeg converts with the matrix of standard television and tags nothing.
const TO_YUV: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_inp";
const TAGS: &str =
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
/// With a palette for the whole film, ffmpeg would hold every frame in memory.
const TO_PALETTE: &str = "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    H264,
    ProRes,
    Vp9,
    Gif,
}

/// A video that is being encoded. Dropping it ends ffmpeg, and leaves no file.
pub struct Video {
    ffmpeg: Ffmpeg,
    draft: Draft,
    path: PathBuf,
}

struct Ffmpeg {
    child: Child,
    complaints: Option<JoinHandle<String>>,
}

impl Codec {
    /// ffmpeg's filters and its other options.
    fn recipe(self, size: UVec2, has_alpha: bool) -> (String, &'static str) {
        let yuv = |format| format!("{TO_YUV},format={format},{TAGS}");
        match self {
            Self::H264 => (
                [made_even(size), yuv("yuv420p")].concat(),
                "-c:v libx264 -crf 16 -preset fast -movflags +faststart+write_colr -f mp4",
            ),
            Self::ProRes => (
                yuv(if has_alpha { "yuva444p10le" } else { "yuv444p10le" }),
                "-c:v prores_ks -profile:v 4444 -vendor apl0 -movflags +write_colr -f mov",
            ),
            Self::Vp9 => (
                yuv(if has_alpha { "yuva420p" } else { "yuv420p" }),
                "-c:v libvpx-vp9 -crf 22 -b:v 0 -row-mt 1 -cpu-used 4 -f webm",
            ),
            Self::Gif => (TO_PALETTE.into(), "-f gif"),
        }
    }
}

/// H.264, as players want it, has no odd sizes. The last column or row is repeated.
fn made_even(size: UVec2) -> String {
    match (size % 2).to_array() {
        [0, 0] => String::new(),
        [x, y] => format!("pad=iw+{x}:ih+{y},fillborders=right={x}:bottom={y}:mode=smear,"),
    }
}

impl Video {
    pub fn start(
        path: &Path,
        codec: Codec,
        size: UVec2,
        bits: Bits,
        fps: f64,
        has_alpha: bool,
    ) -> Result<Self> {
        let draft = Draft::of_bytes(path, &[])?;
        let layout = if bits == Bits::Eight { "rgba" } else { "rgba64be" };
        let (filters, options) = codec.recipe(size, has_alpha);
        let arguments = format!(
            "-loglevel error -xerror -y -f rawvideo -pixel_format {layout} -video_size {}x{} \
             -framerate {fps} -i pipe:0 -vf {filters} -fflags +bitexact {options}",
            size.x, size.y
        );
        // With this before it, no name is taken for an option or a protocol.
        let mut name = OsString::from("file:");
        name.push(draft.place());
        let ffmpeg = Ffmpeg::start(Command::new("ffmpeg").args(arguments.split(' ')).arg(name));
        let ffmpeg = ffmpeg.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => unwritable(path, "it takes ffmpeg, which is not installed").help(
                "run `apt-get install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`; \
                 frames/%04d.png needs none",
            ),
            _ => unwritable(path, format!("ffmpeg does not start: {error}")),
        })?;
        Ok(Self { ffmpeg, draft, path: path.into() })
    }

    pub fn add(&mut self, pixels: &Pixels) -> Result<()> {
        let pipe = self.ffmpeg.child.stdin.as_mut();
        if pipe.is_some_and(|pipe| pipe.write_all(&pixels.bytes).is_ok()) {
            return Ok(());
        }
        let cause = self.ffmpeg.wait().err();
        Err(self.failure(cause.unwrap_or("it stopped before the last frame".into())))
    }

    pub fn finish(mut self) -> Result<Draft> {
        self.ffmpeg.wait().map_err(|cause| self.failure(cause))?;
        let written = std::fs::OpenOptions::new().write(true).open(self.draft.place());
        written.and_then(|file| file.sync_all()).map_err(|error| unwritable(&self.path, error))?;
        Ok(self.draft)
    }

    fn failure(&self, cause: String) -> Diagnostic {
        unwritable(&self.path, "ffmpeg failed").help(cause)
    }
}

impl Ffmpeg {
    fn start(command: &mut Command) -> io::Result<Self> {
        // Out of the reach of Ctrl-C, on which it would finish a short file and call that success.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let complaints = child.stderr.take().map(|mut pipe| {
            thread::spawn(move || {
                let mut first = Vec::new();
                _ = pipe.by_ref().take(MAX_COMPLAINT_BYTES).read_to_end(&mut first);
                _ = io::copy(&mut pipe, &mut io::sink());
                String::from_utf8_lossy(&first).trim().to_owned()
            })
        });
        Ok(Self { child, complaints })
    }

    /// Closes the pipe. The error is what ffmpeg had to say.
    fn wait(&mut self) -> Result<(), String> {
        let status = self.child.wait().map_err(|error| error.to_string())?;
        let complaints = self.complaints.take().and_then(|reader| reader.join().ok());
        // Some versions exit with 0 after failing to write the end of a file.
        match complaints.filter(|text| !text.is_empty()) {
            Some(text) => Err(text),
            None if status.success() => Ok(()),
            None => Err(format!("it ended with {status}")),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
