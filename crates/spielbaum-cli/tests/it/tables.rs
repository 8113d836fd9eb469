//! The `table` command, and stored tables in the other commands.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use serde_json::json;

use crate::binary::{Folder, spielbaum};

fn files(folder: &Folder, table: &str) -> BTreeMap<OsString, Vec<u8>> {
    let files = fs::read_dir(folder.path().join(table)).unwrap().map(Result::unwrap);
    files.map(|file| (file.file_name(), fs::read(file.path()).unwrap())).collect()
}

#[test]
fn an_ending_is_counted_stored_verified_and_probed() {
    let folder = Folder::new();
    let table = folder.spielbaum("table chess:kqk --out kqk --by-tier --json").json();
    assert_eq!([&table["positions"], &table["longest"]], [368_452, 20]);
    assert_eq!(table["tiers"][0]["second"]["canonical"]["losses"], 25_160);
    assert_eq!(folder.spielbaum("verify kqk --json").json()["level"], "strong");

    let solve = "solve chess:KQK --table kqk --position '8/8/8/8/8/1k6/7q/K7 b' --json";
    let answer = folder.spielbaum(solve).json();
    assert_eq!(
        [&answer["value"], &answer["plies"], &answer["nodes"]],
        [&json!("win"), &json!(1), &json!(0)]
    );
    let whole = folder.spielbaum(&solve.replace("chess:KQK", "chess")).json();
    assert_eq!(
        [&whole["game"], &whole["plies"], &whole["nodes"]],
        [&json!("chess"), &json!(1), &json!(0)]
    );
    folder.spielbaum("solve chess --table kqk").fails(3, "memory");
    folder.spielbaum("solve connect-four --table kqk").fails(1, "is for chess:KQK");
    folder.spielbaum("table chess:KRK --out kqk").fails(1, "is for chess:KQK, not for chess:KRK");
}

#[test]
fn a_batch_of_single_tiers_follows_the_plan_to_the_same_bytes() {
    let folder = Folder::new();
    let plan = folder.spielbaum("table chess:KPK --plan --workers 4 --out batch --json").json();
    assert!(!folder.path().join("batch").exists());
    let tiers = plan["tiers"].as_array().unwrap();
    assert_eq!([&plan["slots"], &tiers[5]["slots"]], [462 + 4 * 59_136 + 231_168, 231_168]);
    assert_eq!(tiers[5]["needs"], json!(["KK", "KNK", "KBK", "KRK", "KQK"]));
    assert_eq!(plan["speed_up"], 468_174.0 / (462.0 + 59_136.0 + 231_168.0));

    folder.spielbaum("table chess:KPK --tier KPK --out batch").fails(2, "needs the tier KK");
    folder.spielbaum("table chess:KPK --tier KQQK --out batch").fails(2, "did you mean 'KQK'");
    for name in tiers.iter().map(|tier| tier["name"].as_str().unwrap().to_lowercase()) {
        folder.spielbaum(&format!("table chess:KPK --tier {name} --out batch --no-counts")).text();
        let checked =
            folder.spielbaum(&format!("verify batch --quick --tier {name} --json")).json();
        assert_eq!([&checked["assurance"], &checked["value"]], [&json!("tested"), &json!(null)]);
    }
    let again = folder.spielbaum("table chess:KPK --tier KQK --out batch --json").json();
    assert_eq!([&again["positions"], &again["cost"]["nodes"]], [368_452, 0]);
    folder.spielbaum("table chess:KPK --out whole").text();
    assert!(files(&folder, "batch") == files(&folder, "whole"));
    spielbaum("table othello:4x4 --plan").fails(2, "has no tiers");
}

#[test]
fn a_table_grows_from_its_endgames_and_is_compared_by_checksums() {
    let folder = Folder::new();
    folder.spielbaum("table chess:KPK --from KRK --out kpk").text();
    assert_eq!(files(&folder, "kpk").len(), 3);
    folder.spielbaum("classify chess:KPK --table kpk").fails(2, "lacks the start");
    let grown = folder.spielbaum("table chess:KPK --out kpk --checksums --json").json();
    let direct = folder.spielbaum("table chess:KRK --checksums --json").json();
    let rook = &direct["checksums"][1];
    let counts = ["wins", "draws", "losses", "longest"].map(|key| &rook[key]);
    assert_eq!(counts, [21_959, 2_796, 25_260, 32]);
    let tiers = grown["checksums"].as_array().unwrap();
    assert!(tiers.len() == 6 && tiers.contains(rook), "{grown}");
    assert_eq!(tiers.iter().filter(|tier| tier["crc32"] == rook["crc32"]).count(), 1);

    for (flag, assurance) in [("--quick", "tested"), ("", "proved")] {
        let found =
            folder.spielbaum(&format!("classify chess:KPK --table kpk --json {flag}")).json();
        assert_eq!([&found["level"], &found["assurance"]], ["strong", assurance]);
    }
}

#[test]
fn a_check_keeps_its_progress_in_a_file_of_its_own() {
    let folder = Folder::new().with("notes", "kept");
    folder.spielbaum("table chess:KRK --out krk").text();
    folder.spielbaum("verify krk --resume journal --time-limit 1ns").fails(3, "goes on from there");
    for _ in 0..2 {
        let checked = folder.spielbaum("verify krk --resume journal --json").json();
        assert_eq!([&checked["assurance"], &checked["level"]], ["proved", "strong"]);
    }
    folder.spielbaum("verify krk --resume notes").fails(2, "cannot resume");
    assert_eq!(folder.read("notes"), "kept");
    folder.spielbaum("verify krk --resume krk/table.spielbaum").fails(2, "an input");
    folder.spielbaum("table chess:KQK --out kqk").text();
    folder.spielbaum("verify kqk --resume journal").fails(2, "is for chess:KRK");
}

#[test]
fn a_search_stands_on_a_table_and_its_certificate_needs_it() {
    let folder = Folder::new();
    folder.spielbaum("table chess:KRK --out krk").text();
    let before = files(&folder, "krk");
    let solve = "solve chess --position '8/8/8/r3k3/8/8/8/4K2R w' --table krk --search --json";
    let answer = folder.spielbaum(&format!("{solve} --proof skewer.proof --line")).json();
    assert_eq!([&answer["value"], &answer["best"]], ["win", "Rh5+"]);
    assert!(answer["plies"].is_null() && files(&folder, "krk") == before);
    let line = answer["best_line"].as_array().unwrap();
    assert!(line.last().unwrap().as_str().unwrap().ends_with('#'), "{line:?}");
    let covered = folder.spielbaum(&solve.replace("r3k3", "4k3")).json();
    assert!(covered["plies"].as_u64() > Some(10), "{covered}");

    folder.spielbaum("verify skewer.proof").fails(2, "ends in the table of chess:KRK");
    for (flag, assurance) in [("", "proved"), ("--quick", "tested")] {
        let checked =
            folder.spielbaum(&format!("verify skewer.proof --table krk --json {flag}")).json();
        assert_eq!([&checked["value"], &checked["assurance"]], ["win", assurance]);
    }
    fs::remove_file(folder.path().join("krk/tier-0001000000000000.spielbaum")).unwrap();
    folder.spielbaum("verify skewer.proof --table krk").fails(1, "lacks 1 of the 2 tiers");
}

#[test]
fn bad_material_and_bad_folders_are_refused() {
    let folder = Folder::new().with("file", "kept");
    folder.spielbaum("table chess:KQRKRB --out large --memory-limit 8GiB").fails(3, "21.0 GiB");
    assert!(!folder.path().join("large").exists());
    folder.spielbaum("table chess:KQK --out file").fails(2, "a table is a folder");
    assert_eq!(folder.read("file"), "kept");
    spielbaum("table chess:QK").fails(2, "as in KQKR");
    spielbaum("solve chess --position '4k3/4R3/8/8/8/8/4r3/4K3 w'")
        .fails(2, "both kings are in check");
}

#[test]
fn a_killed_build_resumes_to_the_same_bytes() {
    let folder = Folder::new();
    folder.spielbaum("table connect-four:4x4 --out whole --threads 1").text();
    let written = || fs::read_dir(folder.path().join("pieced")).map_or(0, Iterator::count);
    let build = "table connect-four:4x4 --out pieced --threads 2";
    // A new name first appears as a partial file, so most of these end in the middle of a write.
    for files in [1, 2, 3, 5, 8, 12] {
        let mut child = folder.command(build).spawn().unwrap();
        while written() < files && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    folder.spielbaum(build).text();
    assert!(files(&folder, "pieced") == files(&folder, "whole"));
}

#[test]
fn a_truncated_tier_is_named_and_can_be_built_again() {
    let folder = Folder::new();
    let build = "table connect-four:4x4 --out table";
    folder.spielbaum(build).text();
    let (whole, tier) = (files(&folder, "table"), "tier-000000000000000c.spielbaum");
    let path = folder.path().join("table").join(tier);
    fs::File::options().write(true).open(&path).unwrap().set_len(900).unwrap();
    for command in ["verify table", build] {
        folder.spielbaum(command).fails(1, &format!("{tier} is truncated"));
    }
    fs::remove_file(path).unwrap();
    folder.spielbaum("verify table").fails(1, "lacks ply 12");
    folder.spielbaum(build).text();
    assert!(files(&folder, "table") == whole);
}

/// A limit on the size of a file makes the system refuse a write half way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_refused_write_leaves_the_earlier_tiers_whole() {
    let folder = Folder::new();
    folder.spielbaum("table chess:KRK --out whole").text();
    let output = std::process::Command::new("sh")
        .args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$0\" table chess:KRK --out table"])
        .arg(env!("CARGO_BIN_EXE_spielbaum"))
        .current_dir(folder.path())
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains("File too large"), "{output:?}");

    let (whole, earlier) = (files(&folder, "whole"), files(&folder, "table"));
    assert!(earlier.len() == 2 && earlier.iter().all(|(name, bytes)| whole[name] == *bytes));
    folder
        .spielbaum("table chess:KRK --out table --disk-limit 1KiB")
        .fails(3, "the same command goes on");
    assert!(files(&folder, "table") == earlier);
    folder.spielbaum("table chess:KRK --out table").text();
    assert!(files(&folder, "table") == whole);
}
