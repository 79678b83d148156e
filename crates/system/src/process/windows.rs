//! On Windows, a program's processes are a job object. Its pipes cannot be polled, so each has a thread.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::os::windows::io::{AsRawHandle, HandleOrInvalid, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Diagnostics::Debug::{
    GetErrorMode, SEM_FAILCRITICALERRORS, SetErrorMode,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, GetExitCodeProcess, INFINITE,
    OpenThread, ResumeThread, THREAD_SUSPEND_RESUME, WaitForSingleObject,
};
use windows_sys::core::{BOOL, s, w};

use super::{BURIAL, Exit};

/// The bytes that may wait for a program to read them, as in a pipe on Unix.
const MOST_UNREAD: usize = 64 << 10;
const CHUNK: usize = 8 << 10;

/// A program and whatever it starts, in a job that ends when this is dropped.
pub struct Process {
    child: Child,
    job: Job,
    input: Option<Sender<Vec<u8>>>,
    backlog: Arc<Backlog>,
    output: Receiver<Vec<u8>>,
    /// The rest of the last chunk of output.
    received: VecDeque<u8>,
}

/// What has become of the input.
#[derive(Default)]
struct Backlog {
    bytes: AtomicUsize,
    is_broken: AtomicBool,
}

impl Process {
    /// Whether this system reports [`cpu_seconds`](Self::cpu_seconds). Wine gives every job 0.
    pub fn is_timed() -> bool {
        // SAFETY: the names end in a zero, and every process has that module.
        static IS_WINE: LazyLock<bool> = LazyLock::new(|| unsafe {
            GetProcAddress(GetModuleHandleW(w!("ntdll.dll")), s!("wine_get_version")).is_some()
        });
        !*IS_WINE
    }

    /// Starts `command` with all three streams piped. The caller must keep its standard error flowing.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, ChildStderr)> {
        // A program that lacks a DLL inherits this, and ends rather than wait for a click.
        // SAFETY: it takes only flags.
        unsafe { SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS) };
        let job = Job::new()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // It must start nothing before it is in the job, and our Ctrl-C is not for it.
        let flags = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
        let mut child = command.creation_flags(flags).spawn()?;
        let streams = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = streams.expect("they are piped");
        let ((input, to_write), (was_read, output)) = (mpsc::channel(), mpsc::sync_channel(8));
        let (backlog, received) = (Arc::<Backlog>::default(), VecDeque::new());
        let shared = Arc::clone(&backlog);
        let process = Self { child, job, input: Some(input), backlog, output, received };
        process.job.admit(&process.child)?;
        resume(&process.child)?;
        thread::Builder::new().spawn(move || feed(stdin, &to_write, &shared))?;
        thread::Builder::new().spawn(move || listen(stdout, &was_read))?;
        Ok((process, stderr))
    }

    /// Writes to its input, unless that is closed. A full pipe gives [`ErrorKind::WouldBlock`].
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let Some(input) = &self.input else { return Ok(()) };
        if self.backlog.bytes.load(Relaxed) + bytes.len() > MOST_UNREAD {
            return Err(ErrorKind::WouldBlock.into());
        }
        self.backlog.bytes.fetch_add(bytes.len(), Relaxed);
        input.send(bytes.to_vec()).map_err(|_| ErrorKind::BrokenPipe.into())
    }

    /// Shows it the end of its input.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Whether no process is left to read its input. That shows only once it is written to.
    pub fn is_deaf(&self) -> bool {
        self.input.is_some() && self.backlog.is_broken.load(Relaxed)
    }

    /// Reads from its output, or gives `None` if neither bytes nor their end come within `patience`.
    pub fn read(&mut self, buffer: &mut [u8], patience: Duration) -> io::Result<Option<usize>> {
        if self.received.is_empty() {
            match self.output.recv_timeout(patience) {
                Ok(chunk) => self.received = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.received.read(buffer).map(Some)
    }

    /// How the program ended, if it does so within `patience`.
    pub fn exit(&self, patience: Duration) -> Option<Exit> {
        let (handle, mut code) = (self.child.as_raw_handle(), 0);
        let millis = patience.as_millis().try_into().unwrap_or(INFINITE);
        // SAFETY: the handle is open for as long as the child is kept.
        let has_ended = unsafe {
            WaitForSingleObject(handle, millis) == WAIT_OBJECT_0
                && GetExitCodeProcess(handle, &mut code) != 0
        };
        has_ended.then_some(Exit::Status(code as i32))
    }

    /// The CPU time of the program, its threads and its descendants, if it [is timed](Self::is_timed).
    pub fn cpu_seconds(&mut self) -> io::Result<f64> {
        self.job.account().map(|it| (it.TotalUserTime + it.TotalKernelTime) as f64 / 1e7)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.handle(), 1) };
        // The program may never have got into the job.
        let _ = self.child.kill();
        let _ = self.child.wait();
        // Until they are gone, their files and their folder cannot be replaced.
        let start = Instant::now();
        while self.job.account().is_ok_and(|it| it.ActiveProcesses > 0) && start.elapsed() < BURIAL
        {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

fn feed(mut stdin: ChildStdin, chunks: &Receiver<Vec<u8>>, backlog: &Backlog) {
    for chunk in chunks {
        if stdin.write_all(&chunk).is_err() {
            return backlog.is_broken.store(true, Relaxed);
        }
        backlog.bytes.fetch_sub(chunk.len(), Relaxed);
    }
}

fn listen(mut stdout: ChildStdout, chunks: &SyncSender<Vec<u8>>) {
    let mut chunk = [0; CHUNK];
    while let Ok(count @ 1..) = stdout.read(&mut chunk)
        && chunks.send(chunk[..count].to_vec()).is_ok()
    {}
}

/// The system closes its handle however this program ends, and then kills all that is in it.
struct Job(OwnedHandle);

impl Job {
    fn new() -> io::Result<Job> {
        // SAFETY: it gives a new handle, or null.
        let job = Job(owned(unsafe { CreateJobObjectW(null(), null()) })?);
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second keeps a crash from opening a dialogue.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, bytes) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the structure is of that class and that size.
        check(unsafe {
            SetInformationJobObject(job.handle(), class, (&raw const limits).cast(), bytes)
        })?;
        Ok(job)
    }

    fn handle(&self) -> HANDLE {
        self.0.as_raw_handle()
    }

    fn admit(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.handle(), child.as_raw_handle()) })
    }

    fn account(&self) -> io::Result<JOBOBJECT_BASIC_ACCOUNTING_INFORMATION> {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (class, bytes) = (JobObjectBasicAccountingInformation, size_of_val(&account) as u32);
        // SAFETY: the structure is of that class and that size.
        check(unsafe {
            QueryInformationJobObject(
                self.handle(),
                class,
                (&raw mut account).cast(),
                bytes,
                null_mut(),
            )
        })?;
        Ok(account)
    }
}

/// Lets a suspended process run. `Child` does not keep its thread, so that is looked up.
fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: it gives a new handle, or the invalid one.
    let threads =
        unsafe { HandleOrInvalid::from_raw_handle(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) };
    let threads = OwnedHandle::try_from(threads).map_err(|_| io::Error::last_os_error())?;
    let mut entry =
        THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
    // SAFETY: here and below, the handles are open and `entry` gives its own size.
    let mut has_entry = unsafe { Thread32First(threads.as_raw_handle(), &mut entry) };
    while has_entry != 0 {
        if entry.th32OwnerProcessID == child.id() {
            let thread =
                owned(unsafe { OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID) })?;
            check((unsafe { ResumeThread(thread.as_raw_handle()) } != u32::MAX).into())?;
        }
        has_entry = unsafe { Thread32Next(threads.as_raw_handle(), &mut entry) };
    }
    Ok(())
}

/// Takes a handle that the system has just given us.
fn owned(new: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: nothing else has it.
    let handle = unsafe { HandleOrNull::from_raw_handle(new) };
    handle.try_into().map_err(|_| io::Error::last_os_error())
}

fn check(has_worked: BOOL) -> io::Result<()> {
    if has_worked != 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
