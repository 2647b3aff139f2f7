//! `bench`: the time from one frame to the next, with at most two in flight.

use std::time::Instant;

use glam::UVec2;
use serde_json::json;

use super::{Outcome, SceneArguments, fail_with, open, say, take_faults};
use crate::{
    diagnostic::Result,
    render::Patience,
    runtime::{Body, Object, Runtime, STEP, View},
};

pub(super) fn run(scene: &SceneArguments, size: UVec2, warmup: u32, frames: u32) -> Outcome {
    let mut runtime = open(scene)?;
    let mut report = measure(&mut runtime, size, warmup, frames)?;
    let name = scene.input.file_stem().unwrap_or_default().to_string_lossy();
    report["workload"] =
        name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches('-').into();
    say(report);
    fail_with(take_faults(&mut runtime))
}

pub fn measure(
    runtime: &mut Runtime,
    size: UVec2,
    warmup: u32,
    frames: u32,
) -> Result<serde_json::Value> {
    runtime.renderer.pipelines.prepare(&runtime.project().shaders())?;
    let (mut wall, mut cpu) = (Vec::new(), Vec::new());
    let mut last = Instant::now();
    for frame in 1..=u64::from(warmup) + u64::from(frames) {
        let before = runtime.renderer.submitted();
        runtime.draw(frame as f64 * STEP, View::of_size(size), Patience::Exact)?;
        cpu.push(last.elapsed().as_secs_f64() * 1e3);
        if before.is_some() {
            runtime.renderer.gpu().wait(before)?;
        }
        wall.push(std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f64() * 1e3);
    }
    let passes = pass_times(runtime, wall.len() as f64 * STEP, size)?;

    let count = |object: &Object| match &object.body {
        Body::Ground | Body::World => 0,
        Body::Forest(woods) => woods.count.unwrap_or_default() as usize,
        _ => object.instances().len(),
    };
    let stats = &runtime.renderer.stats;
    Ok(json!({
        "count": runtime.project().objects.iter().map(count).sum::<usize>(),
        "size": format!("{}x{}", size.x, size.y),
        "adapter": runtime.renderer.gpu().name(),
        "frames": frames,
        "frame_ms": spread(&mut wall[warmup as usize..]),
        "cpu_ms": spread(&mut cpu[warmup as usize..]),
        "pass_ms": passes,
        "draws": stats.draws,
        "triangles": stats.triangles + runtime.renderer.census()?.triangles,
        "peak_rss_mib": peak_rss_mib(),
    }))
}

/// What each pass takes on the GPU. Timing slows them, so it is done in one more frame.
fn pass_times(runtime: &mut Runtime, time: f64, size: UVec2) -> Result<serde_json::Value> {
    runtime.renderer.time_passes(true);
    runtime.draw(time, View::of_size(size), Patience::Exact)?;
    let times = runtime.renderer.wait_for_pass_times()?;
    Ok(times.into_iter().map(|(name, ms)| (name, rounded(ms.into()))).collect())
}

fn rounded(ms: f64) -> f64 {
    (ms * 1e3).round() / 1e3
}

/// The median and the 95th percentile, by nearest rank.
pub fn spread(samples: &mut [f64]) -> serde_json::Value {
    samples.sort_by(f64::total_cmp);
    let at = |share: f64| rounded(samples[(share * samples.len() as f64).ceil() as usize - 1]);
    json!({ "median": at(0.5), "p95": at(0.95) })
}

/// Known on Linux only.
pub fn peak_rss_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kib.parse::<u64>().ok()? / 1024)
}
