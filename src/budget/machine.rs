//! Asking the system about memory.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The files of a control group that hold its limit, and the line of its statistics that counts what cannot be dropped:
/// in version 2 and in version 1.
const CONTROL_GROUPS: [(&str, &str, &str); 2] = [
    ("/sys/fs/cgroup", "memory.max", "anon"),
    ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
];
/// Version 1 writes a number near 2⁶³ for no limit.
const NO_LIMIT: u64 = 1 << 62;

/// A limit that a container or a job's scheduler has set.
struct GroupLimit {
    bytes: u64,
    statistics: PathBuf,
    usage: &'static str,
}

/// Those of the process's own groups, and of the groups above them.
static GROUP_LIMITS: LazyLock<Vec<GroupLimit>> = LazyLock::new(|| {
    let (memberships, mut limits) = (fs::read_to_string("/proc/self/cgroup").unwrap_or_default(), Vec::new());
    let own = memberships.lines().filter_map(|line| line.split_once("::/").or(line.split_once(":memory:/")));
    for group in own.flat_map(|(_, path)| Path::new(path).ancestors()) {
        limits.extend(CONTROL_GROUPS.iter().filter_map(|&(mount, limit, usage)| {
            let folder = Path::new(mount).join(group);
            let bytes = fs::read_to_string(folder.join(limit)).ok()?.trim().parse().ok()?;
            (bytes < NO_LIMIT).then(|| GroupLimit { bytes, statistics: folder.join("memory.stat"), usage })
        }));
    }
    limits
});

pub fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

/// Whether the process can fill so many more bytes, and reserve `unfilled` ones beside those.
pub fn has_room(bytes: u64, unfilled: u64) -> bool {
    // Linux grants memory that it does not have, and kills the process that then uses it.
    (!cfg!(target_os = "linux") || unused_bytes().is_none_or(|unused| bytes <= unused))
        && usize::try_from(bytes.saturating_add(unfilled)).is_ok_and(can_reserve)
}

/// glibc sets 64 MiB of address space aside for each thread. Under a limit on that, they may have a quarter of it.
pub fn most_threads() -> usize {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(bytes) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return (bytes / (4 * (64 << 20))).max(1) as usize;
    }
    usize::MAX
}

fn can_reserve(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&probe);
    is_granted
}

fn unused_bytes() -> Option<u64> {
    let machine = fs::read_to_string("/proc/meminfo").ok()?;
    let kibibytes = number_after("MemAvailable:", &machine)? + number_after("SwapFree:", &machine)?;
    let in_groups = GROUP_LIMITS.iter().filter_map(|GroupLimit { bytes, statistics, usage }| {
        Some(bytes.saturating_sub(number_after(usage, &fs::read_to_string(statistics).ok()?)?))
    });
    Some(in_groups.fold(kibibytes << 10, u64::min))
}

fn number_after(key: &str, table: &str) -> Option<u64> {
    table.split_whitespace().skip_while(|word| *word != key).nth(1)?.parse().ok()
}
