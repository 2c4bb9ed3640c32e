//! The worker's side of the protocol in ../worker.hpp.

use rand::RngCore;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

/// A peer goes round this many different inputs, one at a time.
pub const INPUTS: usize = 256;
const MESSAGE_BYTES: usize = 32;

/// Runs for about so many seconds, checks its results, and gives the reply.
pub type Work = Box<dyn FnMut(f64) -> String>;

pub fn coins<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    rand::rng().fill_bytes(&mut bytes);
    bytes
}

/// One for all inputs, or one for each. Input i has key `i & mask`.
pub fn keys<T>(one_key: bool, make: impl Fn() -> T) -> (Rc<[T]>, usize) {
    let count = if one_key { 1 } else { INPUTS };
    ((0..count).map(|_| make()).collect(), count - 1)
}

pub fn message(i: usize) -> [u8; MESSAGE_BYTES] {
    [i as u8; MESSAGE_BYTES]
}

fn cpu_seconds() -> f64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is a valid place for the result.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    now.tv_sec as f64 + now.tv_nsec as f64 * 1e-9
}

/// `step(i, result)` is timed, and `check(i, result)` is not.
pub fn work<T: Clone + 'static>(
    blank: T,
    mut step: impl FnMut(usize, &mut T) + 'static,
    check: impl Fn(usize, &T) -> bool + 'static,
) -> Work {
    const CHECKED: usize = 8;
    let mut results = vec![blank; INPUTS];
    Box::new(move |seconds| {
        let (start, cpu_start) = (Instant::now(), cpu_seconds());
        let mut items = 0;
        while items == 0 || start.elapsed().as_secs_f64() < seconds {
            for (i, result) in results.iter_mut().enumerate() {
                step(i, std::hint::black_box(result));
            }
            items += INPUTS;
        }
        let (wall, cpu) = (start.elapsed().as_secs_f64(), cpu_seconds() - cpu_start);
        if (0..INPUTS).step_by(INPUTS / CHECKED).all(|i| check(i, &results[i])) {
            format!("{items} {wall} {cpu}")
        } else {
            "error a result is wrong".into()
        }
    })
}

/// The version that Cargo.toml pins.
pub fn pinned(name: &str) -> &'static str {
    let manifest = include_str!("../Cargo.toml");
    let line = manifest.lines().find(|line| line.starts_with(name)).expect("a dependency");
    line.split('"').nth(1).expect("a version").trim_start_matches('=')
}

pub fn serve(version: &str, make: fn(&str) -> Option<Work>) {
    println!("{version}");
    let mut works = HashMap::new();
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let (name, seconds) = line.split_once(' ').unwrap_or((&line, ""));
        match (works.entry(name.to_owned()).or_insert_with(|| make(name)), seconds.parse()) {
            (Some(work), Ok(seconds)) => println!("{}", work(seconds)),
            _ => println!("error there is no such work: {line}"),
        }
    }
}
