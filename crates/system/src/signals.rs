//! Ctrl-C, and other requests to end.

use std::io;
use std::sync::{Arc, atomic::AtomicBool};

/// Makes Ctrl-C and a request to end set `stop`, where they would end this process.
#[cfg(unix)]
pub fn stop_on_signals(stop: &Arc<AtomicBool>) -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    signal_hook::flag::register(SIGINT, Arc::clone(stop))?;
    signal_hook::flag::register(SIGTERM, Arc::clone(stop))?;
    // Caught, a limit on file size is an error like a full disk, rather than a silent death.
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop)
}

/// Makes Ctrl-C, Ctrl-Break and closing the window set `stop`, where they would end this process.
#[cfg(windows)]
#[allow(unsafe_code)]
pub fn stop_on_signals(stop: &Arc<AtomicBool>) -> io::Result<()> {
    use std::sync::{Mutex, PoisonError, atomic::Ordering};
    use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};

    static STOPS: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());

    extern "system" fn on_event(event: u32) -> windows_sys::core::BOOL {
        for stop in STOPS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            stop.store(true, Ordering::Relaxed);
        }
        if event == CTRL_CLOSE_EVENT {
            // The process ends when this returns, or after five seconds.
            std::thread::sleep(std::time::Duration::from_secs(5));
        }
        1
    }

    let mut stops = STOPS.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: the handler gets a thread of its own, and so may do what any code may.
    if stops.is_empty() && unsafe { SetConsoleCtrlHandler(Some(on_event), 1) } == 0 {
        return Err(io::Error::last_os_error());
    }
    stops.push(Arc::clone(stop));
    Ok(())
}
