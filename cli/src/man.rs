//! The manual page: one page with a section for every command.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

pub fn write(mut tempi: Command, to: &mut dyn Write) -> io::Result<()> {
    tempi = tempi.disable_help_subcommand(true);
    tempi.build();
    let page = Man::new(tempi.clone());
    page.render_title(to)?;
    page.render_name_section(to)?;
    page.render_synopsis_section(to)?;
    page.render_options_section(to)?;
    writeln!(to, ".SH COMMANDS")?;
    tempi.get_subcommands().try_for_each(|command| section(command, to))?;
    writeln!(to, ".SH \"EXIT STATUS\"\n0 for success, 1 for a failure, and 2 for a wrong call.")
}

fn section(command: &Command, to: &mut dyn Write) -> io::Result<()> {
    if command.has_subcommands() {
        return command.get_subcommands().try_for_each(|command| section(command, to));
    }
    let said_above = |arg: &clap::Arg| arg.is_global_set() || arg.get_id() == "help";
    let page = Man::new(command.clone().mut_args(|arg| {
        let hidden = arg.is_hide_set() || said_above(&arg);
        arg.hide(hidden)
    }));
    let mut roff = Vec::new();
    page.render_description_section(&mut roff)?;
    page.render_options_section(&mut roff)?;
    writeln!(roff, ".PP\n.nf")?;
    page.render_extra_section(&mut roff)?;
    writeln!(to, ".SS \"{}\"", command.get_bin_name().unwrap_or(command.get_name()))?;
    // Each part comes with a heading of its own.
    let mut lines = String::from_utf8_lossy(&roff).into_owned();
    lines += ".fi";
    lines
        .lines()
        .filter(|line| !line.starts_with(".SH"))
        .try_for_each(|line| writeln!(to, "{line}"))
}
