//! Saves on a disk.

use crate::game::*;
use castwork::save::{ErrorKind, read_file, to_bytes, write_file};
use std::fs;
use tempfile::tempdir;

#[test]
fn a_file_is_replaced_and_nothing_is_left_beside_it() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("slot 1.save");
    for cast in [played(1, 300), played(2, 10)] {
        write_file(&path, &cast).unwrap();
        assert_eq!(read_file::<Cast>(&path).unwrap().checksum(), cast.checksum());
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn errors_name_the_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("game.save");
    let check = |expected: &str| {
        let error = read_file::<Cast>(&path).err().unwrap();
        assert_eq!(error.to_string(), format!("{}: {expected}", path.display()));
        assert!(!error.is_not_found());
    };
    assert!(read_file::<Cast>(&path).is_err_and(|error| error.is_not_found()));

    fs::write(&path, "").unwrap();
    check("the save is damaged: it is cut short at 0 bytes");
    fs::write(&path, "volume = 11").unwrap();
    check("this is not a castwork save");
    fs::write(&path, [to_bytes(&new_game()), b"\n".into()].concat()).unwrap();
    check("the save is damaged: it is longer than its header says");

    let error = write_file(folder.path(), &new_game()).unwrap_err().to_string();
    assert!(error.ends_with("it is not an ordinary file, so it cannot be replaced"), "{error}");
}

#[test]
fn another_kind_of_file_is_refused_without_reading_it() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("film.mkv");
    fs::File::create(&path).unwrap().set_len(64 << 20).unwrap();
    let used = allocation_counter::measure(|| {
        assert!(matches!(read_file::<Cast>(&path).err().unwrap().kind(), ErrorKind::NotASave));
    });
    assert!(used.bytes_max < 4096, "{used:?}");
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempdir().unwrap();
    let [link, synced] = ["link.save", "synced.save"].map(|name| folder.path().join(name));
    fs::write(&synced, "old").unwrap();
    fs::set_permissions(&synced, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&synced, &link).unwrap();

    write_file(&link, &new_game()).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&synced).unwrap(), to_bytes(&new_game()));
    assert_eq!(synced.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn an_odd_path_is_followed_or_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempdir().unwrap();
    let [link, target, ring] = ["link", "target", "ring"].map(|name| folder.path().join(name));
    symlink("target", &link).unwrap();
    write_file(&link, &new_game()).unwrap();
    assert!(link.is_symlink() && read_file::<Cast>(&target).is_ok());

    fs::set_permissions(&target, PermissionsExt::from_mode(0o444)).unwrap();
    let error = write_file(&link, &played(1, 10)).unwrap_err().to_string();
    assert!(error.ends_with("it is write-protected"), "{error}");
    assert_eq!(fs::read(&target).unwrap(), to_bytes(&new_game()));

    symlink("ring", &ring).unwrap();
    for name in ["ring", "saves/", "target/", "saves/.", &"long".repeat(100)] {
        assert!(write_file(folder.path().join(name), &new_game()).is_err(), "{name}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

/// Runs itself again with a limit on the size of files. The write then stops part-way: with an error
/// as on a full disk, or by a signal as in a crash.
#[cfg(unix)]
#[test]
fn a_write_that_stops_part_way_leaves_the_previous_save() {
    const PATH: &str = "CASTWORK_TEST_SAVE";
    if let Some(path) = std::env::var_os(PATH) {
        let error = write_file(path, &played(2, 1000)).unwrap_err();
        return assert!(matches!(error.kind(), ErrorKind::Io(_)), "{error}");
    }
    for (setup, survives) in [("trap '' XFSZ", true), ("ulimit -c 0", false)] {
        let folder = tempdir().unwrap();
        let (path, previous) = (folder.path().join("game.save"), played(1, 10));
        write_file(&path, &previous).unwrap();

        let writer = std::process::Command::new("sh")
            .args(["-c", &format!("{setup}; ulimit -f 1; exec \"$0\" stops_part_way")])
            .arg(std::env::current_exe().unwrap())
            .env(PATH, &path)
            .output()
            .unwrap();
        assert_eq!(writer.status.code(), survives.then_some(0), "{writer:?}");
        assert_eq!(read_file::<Cast>(&path).unwrap().checksum(), previous.checksum());
        assert_eq!(fs::read_dir(&folder).unwrap().count() == 1, survives);
    }
}
