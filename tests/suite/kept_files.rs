//! An output never takes the place of a file that someone needs.

use std::fs;

use crate::support::assert_mentions;
use crate::support::folder::{Folder, text};

#[test]
fn a_panorama_and_a_compared_picture_are_not_written_over() {
    let folder = Folder::new();
    folder.run("render ball.rt -o ball.png", 0);
    let before = fs::read(folder.path("ball.png")).unwrap();
    for (arguments, cause) in [
        ("render ball.rt --environment ball.png", "is the environment"),
        ("diff ball.png ball.png -o ./ball.png", "is one of the pictures"),
    ] {
        assert_mentions(text(&folder.run(arguments, 2).stderr), &[cause]);
        assert_eq!(fs::read(folder.path("ball.png")).unwrap(), before);
    }
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::new();
    folder.write("ball.png", "kept");
    let mut permissions = folder.path("ball.png").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("ball.png"), permissions).unwrap();
    assert_mentions(text(&folder.run("render ball.rt", 1).stderr), &["ball.png", "read-only"]);
    assert_eq!(fs::read(folder.path("ball.png")).unwrap(), b"kept");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_followed_and_a_circle_of_links_is_refused() {
    let folder = Folder::new();
    fs::create_dir(folder.path("store")).unwrap();
    for (link, target) in [("a.png", "store/b.png"), ("store/b.png", "c.png"), ("loop.png", "loop.png")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    folder.run("render ball.rt -o a.png", 0);
    assert_eq!(folder.pixels("store/c.png").len(), 24 * 16);
    assert_mentions(text(&folder.run("render ball.rt -o loop.png", 1).stderr), &["circle"]);
    assert!(["a.png", "store/b.png", "loop.png"].iter().all(|link| folder.path(link).is_symlink()));
}
