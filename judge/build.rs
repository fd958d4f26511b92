//! Stops the build with one sentence on a platform that has no sandbox.

fn main() {
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") != "linux" || !["x86_64", "aarch64"].contains(&target("ARCH").as_str()) {
        println!(
            "cargo::error=judge runs on 64-bit Linux only; on macOS or Windows, use WSL2 or a container."
        );
    }
    println!("cargo::rerun-if-changed=build.rs");
}
