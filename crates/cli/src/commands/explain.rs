//! `pathozero explain`

use pathozero_rules::Explanation;

use crate::options::BadUsage;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Explain this status code, such as `Ex0C`, in capitals or small letters [default: list them all]
    code: Option<String>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Some(code) = self.code else {
            for Explanation { code, meaning, .. } in Explanation::all() {
                terminal::print(format_args!("{code}  {meaning}"))?;
            }
            return Ok(());
        };
        let meanings: Vec<_> = Explanation::of(&code).map(|meaning| meaning.to_string()).collect();
        if meanings.is_empty() {
            let message = format!("{code:?} is not a status code; `pathozero explain` lists them");
            return Err(BadUsage(message).into());
        }
        Ok(terminal::print(meanings.join("\n\n"))?)
    }
}
