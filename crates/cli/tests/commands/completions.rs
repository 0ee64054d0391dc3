//! `pathozero completions`

use crate::desk::Desk;

#[test]
fn each_shell_gets_a_script_that_knows_the_options() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(desk.run(&format!("completions {shell}"), 0).0.contains("part-samples"), "{shell}");
    }
    desk.refuses("completions csh", 2, "bash");
}
