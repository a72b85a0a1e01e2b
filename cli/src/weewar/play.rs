//! `tempi weewar play`.

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _out: &crate::output::Output) -> anyhow::Result<()> {
        anyhow::bail!("this command is not built yet")
    }
}
