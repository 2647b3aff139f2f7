//! Many reloads and many turns leave the process as large as it was.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    fs,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use leafwright::{render::Gpu, runtime::Input};

use super::again_alone;
use crate::{live::Live, support::*};

const SCENE: &str = "script = 'a.rhai'
[book.main]
pages = 'book.pdf'
shader = 'curl.wgsl'
grid = [4, 4]
turn_time = 0.2
cast_shadows = false
gloss = 0.NUMBER
[sheet.card]
front = 'a.png'
grid = [1, 1]
cast_shadows = false
[render]
shadows = 'hard'";
const SHADER: &str = "struct Params { progress: f32 }
fn deform(v: Vertex, p: Params) -> vec3f {
    let a = 3.141NUMBER * p.progress;
    return vec3f(v.position.x * cos(a), v.position.x * sin(a), v.position.z);
}";
const SCRIPT: &str = "remember(\"turns\", NUMBER); fn on_turn_end(book, page) { this.turns += 1; }";
const FILES: [(&str, &str); 3] = [("scene.toml", SCENE), ("curl.wgsl", SHADER), ("a.rhai", SCRIPT)];
const PAGES: usize = 200;

/// There is a decoding thread for each core, and chance decides how many of them hold a PDF's caches.
fn stay_on_one_core() {
    unsafe {
        let mut cores: libc::cpu_set_t = std::mem::zeroed();
        libc::CPU_SET(libc::sched_getcpu() as usize, &mut cores);
        assert_eq!(libc::sched_setaffinity(0, size_of_val(&cores), &cores), 0);
    }
}

/// wgpu pools its encoders, and each grows for good when chance first gives it a whole frame.
fn fill_the_pool_of_encoders(gpu: &Gpu) {
    let full = |()| {
        let mut encoder = gpu.encoder();
        (0..32).for_each(|_| drop(encoder.begin_compute_pass(&Default::default())));
        encoder.finish()
    };
    for _ in 0..2 {
        gpu.queue.submit([(); 16].map(full));
        gpu.wait(None).unwrap();
        // This swaps the queue's own encoder for one from the pool.
        gpu.queue.write_buffer(&gpu.buffer(4, wgpu::BufferUsages::COPY_DST), 0, &[0; 4]);
        gpu.wait(Some(gpu.queue.submit([]))).unwrap();
    }
}

/// Counts what Rust has allocated, which leaves the driver out.
struct Counting(AtomicUsize);

#[global_allocator]
static OWN_BYTES: Counting = Counting(AtomicUsize::new(0));

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(memory, layout) }
    }
}

#[derive(Clone, Copy, Debug)]
struct Usage {
    own_kib: usize,
    heap_kib: usize,
    threads: usize,
    handles: usize,
    gpu_objects: usize,
}

impl Usage {
    fn of(live: &mut Live) -> Self {
        let hub = live.runtime().renderer.gpu().instance.generate_report().unwrap().hub;
        let objects = [
            hub.buffers,
            hub.textures,
            hub.texture_views,
            hub.samplers,
            hub.bind_groups,
            hub.bind_group_layouts,
            hub.pipeline_layouts,
            hub.shader_modules,
            hub.compute_pipelines,
            hub.render_pipelines,
            hub.command_buffers,
            hub.query_sets,
        ];
        // The C library's own count, which includes the driver's memory.
        let libc::mallinfo2 { hblkhd: mapped, uordblks: in_use, .. } = unsafe { libc::mallinfo2() };
        Self {
            own_kib: OWN_BYTES.0.load(Relaxed) >> 10,
            heap_kib: (mapped + in_use) >> 10,
            threads: fs::read_dir("/proc/self/task").unwrap().count(),
            handles: fs::read_dir("/proc/self/fd").unwrap().count(),
            gpu_objects: objects.iter().map(|it| it.num_kept_from_user).sum(),
        }
    }

    /// Memory swings both ways as caches are dropped and filled, so its median counts. The rest only
    /// rise while something is being loaded, so their least does.
    fn at_rest(samples: &[Self]) -> Self {
        let ranked = |rank: usize, part: fn(&Self) -> usize| {
            *samples.iter().map(part).collect::<Vec<_>>().select_nth_unstable(rank).1
        };
        let middle = samples.len() / 2;
        Self {
            own_kib: ranked(middle, |it| it.own_kib),
            heap_kib: ranked(middle, |it| it.heap_kib),
            threads: ranked(0, |it| it.threads),
            handles: ranked(0, |it| it.handles),
            gpu_objects: ranked(0, |it| it.gpu_objects),
        }
    }
}

/// Calls `act` `count` times, and compares what is in use in the last fifth of them with the third.
fn soak(count: usize, [own_slack_kib, slack_kib]: [usize; 2], act: fn(&Folder, &mut Live, usize)) {
    if let Some(mut alone) = again_alone() {
        let output = alone.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap();
        print!("{}", String::from_utf8_lossy(&output.stdout));
        return assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    stay_on_one_core();
    let folder = Folder::with(&[]);
    FILES.iter().for_each(|(name, text)| folder.write(name, text.replace("NUMBER", "0")));
    folder.write("book.pdf", pdf::book(PAGES));
    folder.paint("a.png", [4, 4], |_| RED);
    let mut live = Live::open(&folder.path("scene.toml"));
    live.0.player.scrub(0.0);
    fill_the_pool_of_encoders(live.runtime().renderer.gpu());
    let [_, _, early, _, late] = [0, 1, 2, 3, 4].map(|fifth| {
        let numbers = fifth * count / 5..(fifth + 1) * count / 5;
        let samples = numbers.filter_map(|number| {
            act(&folder, &mut live, number);
            (number % count.div_ceil(1000) == 0).then(|| Usage::of(&mut live))
        });
        let usage = Usage::at_rest(&samples.collect::<Vec<_>>());
        println!("up to {}: {usage:?}", (fifth + 1) * count / 5);
        usage
    });
    assert!(late.own_kib <= early.own_kib + own_slack_kib);
    assert!(late.heap_kib <= early.heap_kib + slack_kib);
    assert!(late.threads <= early.threads && late.handles <= early.handles);
    assert!(late.gpu_objects <= early.gpu_objects + 4);
}

/// Each file in turn is saved, broken and mended, and is never as it was before.
fn reload(folder: &Folder, live: &mut Live, number: usize) {
    let is_broken = number % 3 == 1;
    let before = live.runtime().playback.project.clone();
    match FILES.get(number / 3 % 5) {
        Some((name, text)) => {
            let text = text.replace("NUMBER", &(number + 1).to_string());
            folder.write(name, text + if is_broken { "\n(" } else { "" });
        }
        None if number / 3 % 5 == 3 && is_broken => folder.write("a.png", "half"),
        None if number / 3 % 5 == 3 => folder.paint("a.png", [4, 4], |_| [number as u8; 4]),
        None if is_broken => folder.write("book.pdf", "%PDF-"),
        None => folder.write("book.pdf", pdf::book(10 + number % 2)),
    }
    let has_drawn = eventually("the reload", || {
        let has_drawn = live.0.player.advance([48, 32].into(), 1.0);
        let is_new = !Arc::ptr_eq(&before, &live.runtime().playback.project);
        (live.has_fault() == is_broken && is_new != is_broken).then_some(has_drawn)
    });
    if !has_drawn {
        live.frame();
    }
    live.runtime().renderer.gpu().wait(None).unwrap();
}

/// To the end of the book and back. A software driver is slow, so only some are drawn, in the air.
fn turn<const TURNS_PER_FRAME: usize>(_: &Folder, live: &mut Live, number: usize) {
    let (page, key) = (live.page(), ["Right", "Left"][number / (PAGES / 2) % 2]);
    let start = number as f64 / 2.0;
    live.runtime().seek(start).unwrap();
    live.runtime().playback.input(Input::Key(key.into()));
    live.runtime().seek(start + 0.1).unwrap();
    if number.is_multiple_of(TURNS_PER_FRAME) {
        live.0.player.scrub(start + 0.1);
        live.frame();
    }
    assert!(live.page() != page && !live.has_fault());
}

#[test]
fn a_few_reloads_leak_nothing() {
    soak(75, [32, 256], reload);
}

#[test]
fn a_few_turns_leak_nothing() {
    // The checkpoints are still filling, by 300 KiB.
    soak(1000, [512; 2], turn::<11>);
}

#[test]
#[ignore = "takes minutes"]
fn ten_thousand_reloads_leak_nothing() {
    soak(10_000, [32, 1024], |folder, live, number| {
        // Mesa's software driver fills a buffer of 1 MiB every 8,192 frames, and from then on holds two.
        if number == 0 {
            (0..8192).for_each(|_| drop(live.frame()));
        }
        reload(folder, live, number);
    });
}

#[test]
#[ignore = "takes minutes"]
fn a_hundred_thousand_turns_leak_nothing() {
    soak(100_000, [1024; 2], turn::<47>);
}
