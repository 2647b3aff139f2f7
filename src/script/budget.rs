//! How much work one run of a script may do.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

/// The count of operations is the limit that scripts meet, and is the same on every machine. The
/// clock stops only those whose operations are each very slow, such as sorting a huge array.
#[derive(Clone, Copy)]
pub struct Budget {
    operations: u64,
    time: Duration,
}

pub const TOP_LEVEL: Budget = Budget { operations: 2_000_000, time: Duration::from_millis(800) };
pub const HANDLER: Budget = Budget { operations: 25_000, time: Duration::from_millis(12) };

const OPERATIONS_A_SLICE: u64 = 16;
/// One slice counts for at most this share of the time, so a thread that was paused goes on.
const SLICES_TO_EXHAUST: u32 = 16;

#[derive(Clone, Copy)]
struct Clock {
    read: Instant,
    left: Duration,
    longest_slice: Duration,
}

thread_local! {
    static OPERATIONS: Cell<u64> = const { Cell::new(0) };
    static CLOCK: Cell<Option<Clock>> = const { Cell::new(None) };
}

impl Budget {
    pub fn open(self) {
        let longest_slice = self.time / SLICES_TO_EXHAUST;
        OPERATIONS.set(self.operations);
        CLOCK.set(Some(Clock { read: Instant::now(), left: self.time, longest_slice }));
    }
}

/// Charges for work done in Rust. The script stops at its next operation if that was too much.
pub fn spend(operations: usize) {
    OPERATIONS.set(OPERATIONS.get().saturating_sub(operations as u64));
}

/// Counts one operation, and says whether the script may go on.
pub fn tick() -> bool {
    spend(1);
    let left = OPERATIONS.get();
    if left.is_multiple_of(OPERATIONS_A_SLICE)
        && let Some(mut clock) = CLOCK.get()
    {
        let slice = std::mem::replace(&mut clock.read, Instant::now());
        clock.left = clock.left.saturating_sub((clock.read - slice).min(clock.longest_slice));
        CLOCK.set(Some(clock));
        if clock.left.is_zero() {
            OPERATIONS.set(0);
        }
    }
    left > 0
}
