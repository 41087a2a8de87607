//! Gives the Windows program its icon, and has new sounds embedded.

fn main() -> std::io::Result<()> {
    // `include_dir!` does not notice a new file by itself.
    println!("cargo::rerun-if-changed=../assets/sounds");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        println!("cargo::rerun-if-changed=../assets/icon.ico");
        winresource::WindowsResource::new()
            .set_icon("../assets/icon.ico")
            .set("ProductName", "Holdover")
            .set("FileDescription", "Holdover")
            .compile()?;
    }
    Ok(())
}
