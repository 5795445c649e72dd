// SPDX-License-Identifier: MIT
//! Build the C library into the crate, so that none need be installed.
use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// The settings of `variable` for this target, with the most specific one first. These are the
/// names that the `cc` crate has made usual.
fn settings(variable: &str) -> Vec<String> {
    let target = env::var("TARGET").unwrap_or_default();
    let is_native = env::var("HOST").map_or(true, |host| host == target);
    let names = [
        format!("{variable}_{target}"),
        format!("{variable}_{}", target.replace(['-', '.'], "_")),
        format!("{}_{variable}", if is_native { "HOST" } else { "TARGET" }),
        variable.to_owned(),
    ];
    for name in &names {
        println!("cargo:rerun-if-env-changed={name}");
    }
    names
        .iter()
        .filter_map(|name| env::var(name).ok())
        .collect()
}

/// The tool that `variable` names, with any options, as in `CC="ccache gcc"`.
fn tool(variable: &str, default: &str) -> Command {
    let setting = settings(variable).into_iter().next().unwrap_or_default();
    let mut words = setting.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or(default));
    command.args(words);
    command
}

/// The options in all settings of `variable`. The most specific come last, and so prevail.
fn flags(variable: &str) -> Vec<String> {
    let all = settings(variable);
    let words = all.iter().rev().flat_map(|text| text.split_whitespace());
    words.map(str::to_owned).collect()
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
            .args(flags("CPPFLAGS"))
            .args(flags("CFLAGS"))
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
