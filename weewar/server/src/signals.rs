//! The signals that a server answers.

#[cfg(unix)]
pub(crate) use unix::{stop_requested, survive_file_size_limit};

#[cfg(unix)]
mod unix {
    use std::io;

    use tokio::signal::unix::{SignalKind, signal};

    /// From now on, a limit on file size fails a write as a full disk does, and kills nothing.
    pub(crate) fn survive_file_size_limit() -> io::Result<()> {
        signal(SignalKind::from_raw(libc::SIGXFSZ)).map(drop)
    }

    /// Catches Ctrl-C, SIGTERM and SIGHUP from now on, and gives what waits for the first of them.
    pub(crate) fn stop_requested() -> io::Result<impl Future<Output = ()> + use<>> {
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        let hangup = (!ignores_hangup()).then(|| signal(SignalKind::hangup())).transpose()?;
        Ok(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
                Some(()) = async { hangup?.recv().await } => {}
            }
        })
    }

    /// Under `nohup` it does, and the server must outlive its terminal.
    #[allow(unsafe_code)]
    fn ignores_hangup() -> bool {
        // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut present: libc::sigaction = std::mem::zeroed();
            libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut present) == 0
                && present.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(windows)]
pub(crate) fn stop_requested() -> std::io::Result<impl Future<Output = ()> + use<>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close};
    let (mut interrupt, mut closed) = (ctrl_c()?, ctrl_close()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = closed.recv() => {}
        }
    })
}
