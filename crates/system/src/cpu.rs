//! The processor: its name, and the time that it has given a thread.

use std::time::Duration;

/// The CPU time of the calling thread so far.
pub fn thread_cpu_time() -> Duration {
    here::thread_time()
}

/// The processor's model, or else its architecture.
pub fn cpu_name() -> String {
    let model = here::model().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
    model.unwrap_or_else(|| std::env::consts::ARCH.to_owned())
}

#[cfg(unix)]
mod here {
    use rustix::time::{ClockId, clock_gettime};

    pub(super) fn thread_time() -> std::time::Duration {
        clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
    }

    pub(super) fn model() -> Option<String> {
        if cfg!(target_os = "macos") {
            let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
            let said = sysctl.args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
            return String::from_utf8(said.stdout).ok();
        }
        let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
        info.lines()
            .find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.into()))
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod here {
    use std::time::Duration;

    use windows_sys::Win32::Foundation::FILETIME;
    use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};
    use windows_sys::Win32::System::Threading::{GetCurrentThread, GetThreadTimes};
    use windows_sys::core::w;

    /// The plain clock ticks every 15.6 ms, which is longer than most moves, so cycles come first.
    pub(super) fn thread_time() -> Duration {
        #[cfg(target_arch = "x86_64")]
        if let Some(time) = cycles::thread_time() {
            return time;
        }
        let [mut began, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
        // SAFETY: it fills in the four times.
        unsafe {
            GetThreadTimes(GetCurrentThread(), &mut began, &mut ended, &mut kernel, &mut user)
        };
        let whole = |it: FILETIME| u64::from(it.dwHighDateTime) << 32 | u64::from(it.dwLowDateTime);
        Duration::from_nanos(100 * (whole(kernel) + whole(user)))
    }

    /// Windows counts a thread's cycles by the time-stamp counter, which has one rate at any speed.
    #[cfg(target_arch = "x86_64")]
    mod cycles {
        use std::sync::LazyLock;
        use std::time::{Duration, Instant};

        use windows_sys::Win32::System::Threading::GetCurrentThread;
        use windows_sys::Win32::System::WindowsProgramming::QueryThreadCycleTime;

        pub(super) fn thread_time() -> Option<Duration> {
            static RATE: LazyLock<f64> = LazyLock::new(rate);
            let (rate, mut cycles) = (*RATE, 0);
            // SAFETY: it fills in the count.
            let is_counted = unsafe { QueryThreadCycleTime(GetCurrentThread(), &mut cycles) } != 0;
            is_counted.then(|| Duration::try_from_secs_f64(cycles as f64 / rate).ok())?
        }

        /// Cycles a second.
        fn rate() -> f64 {
            // SAFETY: every x86-64 processor has the counter.
            let counter = || unsafe { std::arch::x86_64::_rdtsc() };
            // The closest of several readings of both clocks is one that nothing interrupted.
            let both = || {
                let readings = [(); 9].map(|()| (counter(), Instant::now(), counter()));
                readings.into_iter().min_by_key(|it| it.2.abs_diff(it.0)).expect("there are nine")
            };
            let (first, began, _) = both();
            std::thread::sleep(Duration::from_millis(2));
            let (last, ended, _) = both();
            last.wrapping_sub(first) as f64 / (ended - began).as_secs_f64()
        }

        #[test]
        fn the_rate_is_a_processors_and_is_found_again() {
            let (first, second) = (rate(), rate());
            assert!((5e8..7e9).contains(&first), "{first}");
            assert!((first / second - 1.0).abs() < 0.01, "{first} and {second}");
        }
    }

    pub(super) fn model() -> Option<String> {
        let key = w!("HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0");
        let (name, mut text) = (w!("ProcessorNameString"), [0_u16; 256]);
        let (mut bytes, kind) = (size_of_val(&text) as u32, std::ptr::null_mut());
        // SAFETY: the names end in a zero, and it writes no more than `bytes`.
        unsafe {
            RegGetValueW(
                HKEY_LOCAL_MACHINE,
                key,
                name,
                RRF_RT_REG_SZ,
                kind,
                text.as_mut_ptr().cast(),
                &mut bytes,
            )
        };
        String::from_utf16(text.split(|&unit| unit == 0).next()?).ok()
    }
}

#[test]
fn a_threads_clock_counts_work_and_not_sleep() {
    let (before, began) = (thread_cpu_time(), std::time::Instant::now());
    std::thread::sleep(Duration::from_millis(200));
    while thread_cpu_time() - before < Duration::from_millis(200) {}
    // Either could be short by a tick.
    assert!(began.elapsed() > Duration::from_millis(350));
}
