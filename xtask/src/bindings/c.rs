//! The packages for C and C++: one with the baker, and one without.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::{root, run};

/// Each package's folder, and whether it has the baker. Their tests run in this order.
const PACKAGES: [(&str, bool); 2] = [("navmesh-c", true), ("navmesh-c-no-baker", false)];

/// The static library, the shared one, and on Windows the one that programs link to use that.
const LIBRARIES: &[&str] = if cfg!(windows) {
    &["navmesh.lib", "navmesh.dll", "navmesh.dll.lib"]
} else if cfg!(target_os = "macos") {
    &["libnavmesh.a", "libnavmesh.dylib"]
} else {
    &["libnavmesh.a", "libnavmesh.so"]
};

/// What Rust's standard library needs of the system.
const SYSTEM_LIBRARIES: &str = if cfg!(windows) {
    "-lkernel32 -lntdll -luserenv -lws2_32 -ldbghelp"
} else {
    "-lpthread -ldl -lm"
};

pub(super) fn package(target: &Path, packages: &Path) -> Result<()> {
    let source = root().join("crates/c");
    for (name, has_baker) in PACKAGES {
        build(&source, target, has_baker)?;
        let prefix = packages.join(name);
        if prefix.exists() {
            fs::remove_dir_all(&prefix)?;
        }
        copy_folder(&source.join("include"), &prefix.join("include"))?;
        for file in [
            "cmake/navmesh/navmesh-config.cmake",
            "cmake/navmesh/navmesh-config-version.cmake",
            "pkgconfig/navmesh.pc",
        ] {
            let text = fs::read_to_string(source.join("package").join(file))?
                .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
                .replace("@STATIC_LIBRARY@", LIBRARIES[0])
                .replace("@SHARED_LIBRARY@", LIBRARIES[1])
                .replace("@SYSTEM_LIBRARIES@", SYSTEM_LIBRARIES);
            let path = prefix.join("lib").join(file);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(path, text)?;
        }
        for library in LIBRARIES {
            fs::copy(target.join("release").join(library), prefix.join("lib").join(library))?;
        }
        let documents = prefix.join("share/doc/navmesh");
        copy_folder(&source.join("examples"), &documents.join("examples"))?;
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            fs::copy(source.join(licence), documents.join(licence))?;
        }
        println!("{}", prefix.display());
    }
    Ok(())
}

fn build(source: &Path, target: &Path, has_baker: bool) -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(source).args(["rustc", "--quiet", "--release", "--target-dir"]).arg(target);
    cargo.args((!has_baker).then_some("--no-default-features"));
    // Without a name of its own, programs would record the path that the library was built at.
    if cfg!(target_os = "macos") {
        cargo.args(["--", "-Clink-arg=-Wl,-install_name,@rpath/libnavmesh.dylib"]);
    } else if cfg!(unix) {
        cargo.args(["--", "-Clink-arg=-Wl,-soname,libnavmesh.so"]);
    }
    run(&mut cargo)
}

pub(super) fn test(packages: &Path, outside: &Path) -> Result<()> {
    for folder in ["tests", "examples"] {
        copy_folder(&root().join("crates/c").join(folder), &outside.join(folder))?;
    }
    copy_folder(&root().join("assets"), outside)?;
    fs::copy(root().join("benches/tests/pinned/hashes.txt"), outside.join("hashes.txt"))?;
    for (file, text) in snippets(&fs::read_to_string(root().join("docs/c.md"))?)? {
        fs::write(outside.join(file), text)?;
    }

    let jobs = std::thread::available_parallelism()?.to_string();
    let in_outside = |program| {
        let mut command = Command::new(program);
        command.current_dir(outside).env("CMAKE_BUILD_PARALLEL_LEVEL", &jobs);
        command
    };
    for (name, has_baker) in PACKAGES {
        let (prefix, build) = (outside.join(name), format!("{name}-tests"));
        copy_folder(&packages.join(name), &prefix)?;
        run(in_outside("cmake")
            .args(["--log-level=WARNING", "-S", "tests", "-B", &build])
            .arg(format!("-DBAKER={has_baker}"))
            .arg(format!("-DCMAKE_PREFIX_PATH={}", prefix.display())))?;
        run(in_outside("cmake").args(["--build", &build]))?;
        run(in_outside("ctest").args(["--output-on-failure", "--test-dir", &build]))?;
    }
    run(in_outside("sh").args(["-e", "snippets.sh"]).env("NAVMESH", outside.join(PACKAGES[0].0)))
}

/// The code of the manual's page, as the files that the tests expect. Each is run.
fn snippets(page: &str) -> Result<BTreeMap<&'static str, String>> {
    let mut files = BTreeMap::<_, String>::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, code) = block.split_once('\n').context("a block of code is empty")?;
        let file = match language {
            // These are the commands that have brought us here.
            "sh" if code.starts_with("cargo ") => continue,
            "sh" => "snippets.sh",
            "cmake" => "CMakeLists.txt",
            "cpp" => "hello.cpp",
            "c" if code.contains("int main(") => "hello.c",
            "c" => "snippets.inc",
            _ => bail!("cannot run a block of {language:?}"),
        };
        files.entry(file).or_default().push_str(code);
    }
    Ok(files)
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).with_context(|| format!("cannot read {}", from.display()))? {
        let entry = entry?;
        let to = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to)?;
        } else {
            fs::copy(entry.path(), to)?;
        }
    }
    Ok(())
}
