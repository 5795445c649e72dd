// SPDX-License-Identifier: MIT
//! Build the C library into the crate, so that none need be installed.
use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// The tool that `variable` names, with any options, as in `CC="ccache gcc"`.
fn tool(variable: &str, default: &str) -> Command {
    println!("cargo:rerun-if-env-changed={variable}");
    let setting = env::var(variable).unwrap_or_default();
    let mut words = setting.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or(default));
    command.args(words);
    command
}

fn run(command: &mut Command) -> Result<(), String> {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{command:?}: {status}")),
        Err(error) => Err(format!("{command:?}: {error}")),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let version = format!("-DRAWCLOCK_VERSION=\"{}\"", env!("CARGO_PKG_VERSION"));
    let mut archive = tool("AR", "ar");
    archive.arg("rcs").arg(out.join("librawclock.a"));

    for entry in fs::read_dir("userlib")? {
        let entry = entry?;
        if entry.path().extension() != Some("c".as_ref()) {
            continue;
        }
        let object = out.join(entry.file_name()).with_extension("o");
        run(tool("CC", "cc")
            .args(["-std=gnu11", "-O2", "-fPIC", "-fvisibility=hidden"])
            .args(["-D_GNU_SOURCE", &version, "-Iuapi", "-Iuserlib/include"])
            .args(["-c".as_ref(), entry.path().as_os_str(), "-o".as_ref()])
            .arg(&object))?;
        archive.arg(object);
    }
    run(&mut archive)?;

    println!("cargo:rerun-if-changed=userlib");
    println!("cargo:rerun-if-changed=uapi");
    println!("cargo:rustc-link-search=native={}", out.display());
    println!("cargo:rustc-link-lib=static=rawclock");
    Ok(())
}
