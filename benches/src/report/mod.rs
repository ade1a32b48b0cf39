//! Results as Markdown and SVG.

pub mod charts;
mod machine;
mod tables;
mod units;

pub use machine::cores;
pub use tables::{comparison, table};
pub use units::{count, ratio, time};

use anyhow::{Context, Result};
use std::fs;
use std::path::Path;

/// The results of one group. It is saved apart from the others, with its own machine and command.
pub struct Page {
    /// The stem of its file's name.
    pub name: &'static str,
    /// Its heading.
    pub title: &'static str,
    /// The command that makes it.
    pub command: String,
    /// Markdown.
    pub body: String,
    /// The source of an SVG image.
    pub chart: Option<String>,
}

impl Page {
    /// Prints the page, and writes it to `folder` if there is one.
    pub fn publish(&self, folder: Option<&Path>) -> Result<()> {
        let Self { name, title, command, body, .. } = self;
        let head = format!("# {title}\n\n{}\n- Command: `{command}`\n", machine::describe());
        println!("\n{head}\n{body}");

        let Some(folder) = folder else { return Ok(()) };
        let save = |extension: &str, content: &str| {
            let path = folder.join(name).with_extension(extension);
            (fs::create_dir_all(folder).and_then(|()| fs::write(&path, content)))
                .with_context(|| format!("cannot write {}", path.display()))
        };
        let mut image = String::new();
        if let Some(chart) = &self.chart {
            save("svg", chart)?;
            image = format!("![{title}]({name}.svg)\n\n");
        }
        save("md", &format!("{head}\n{image}{body}\n"))
    }
}
