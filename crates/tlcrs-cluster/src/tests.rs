//! Hosts as threads, on loopback addresses.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicU8, Ordering};
use std::thread;
use std::time::Duration;

use tlcrs_engine::{Lost, Network};

use crate::frame::Kind;
use crate::mesh::{self, Connection};
use crate::{Cluster, Hosts, Settings};

const TIMEOUT: Duration = Duration::from_secs(2);

fn hosts(count: usize) -> Hosts {
    static NEXT: AtomicU8 = AtomicU8::new(2);
    let [.., high, low] = std::process::id().to_be_bytes();
    let ip = match cfg!(target_os = "linux") {
        true => Ipv4Addr::new(127, high, low, NEXT.fetch_add(1, Ordering::Relaxed)),
        false => Ipv4Addr::LOCALHOST,
    };
    let listeners: Vec<_> = (0..count).map(|_| TcpListener::bind((ip, 0)).unwrap()).collect();
    let lines = listeners.iter().map(|listener| format!("{}\n", listener.local_addr().unwrap()));
    lines.collect::<String>().parse().unwrap()
}

fn settings(hosts: &Hosts, index: usize) -> Settings {
    Settings {
        hosts: hosts.clone(),
        index,
        identity: Vec::new(),
        connect_timeout: Duration::from_secs(30),
        host_timeout: TIMEOUT,
        on_loss: Box::new(|_| {}),
    }
}

fn on_each<T: Send>(count: usize, work: impl Fn(Cluster) -> T + Sync) -> Vec<T> {
    let (hosts, work) = (&hosts(count), &work);
    thread::scope(|scope| {
        let start = |index| scope.spawn(move || work(Cluster::join(settings(hosts, index)).unwrap()));
        let threads: Vec<_> = (0..count).map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn letters_of_any_size_arrive_and_a_busy_host_is_not_lost() {
    let letter = |from: usize, to: usize, size: usize| vec![(from * 16 + to) as u8; size + from];
    for count in [1, 3] {
        let codes = on_each(count, |cluster| {
            let own = cluster.host();
            for size in [0, 1, 3 << 20].into_iter().chain(0..200) {
                let letters = cluster.exchange((0..count).map(|to| letter(own, to, size)).collect());
                assert!(letters.unwrap().into_iter().eq((0..count).map(|from| letter(from, own, size))));
            }
            if own == 1 {
                thread::sleep(TIMEOUT * 3 / 2);
            }
            cluster.part(7 + own as u8)
        });
        assert_eq!(codes, vec![Ok(7); count]);
    }
}

#[test]
fn a_host_that_ends_early_is_named() {
    for (parts, cause) in [(true, "has ended before the others"), (false, "has gone away")] {
        let results = on_each(3, |cluster| match cluster.host() {
            1 if parts => cluster.part(0).err(),
            1 => None,
            _ => cluster.exchange(vec![Vec::new(); 3]).err(),
        });
        for host in [0, 2] {
            let Lost(text) = results[host].as_ref().unwrap();
            assert!(text.starts_with("host 1 (") && text.ends_with(cause), "{text}");
        }
    }
}

/// Why host 0 gives up when host 1 makes the handshake and then does this.
fn loss_after(mischief: impl FnOnce(&mut Connection)) -> String {
    let hosts = hosts(2);
    thread::scope(|scope| {
        let host = scope.spawn(|| Cluster::join(settings(&hosts, 0)).unwrap().exchange(vec![Vec::new(); 2]));
        let mut connection = mesh::connect(&settings(&hosts, 1)).unwrap().remove(0).unwrap();
        mischief(&mut connection);
        host.join().unwrap().unwrap_err().0
    })
}

#[test]
fn bytes_that_make_no_sense_are_a_loss() {
    let message = |header: [u64; 6], content: &[u8]| [&header.map(u64::to_be_bytes).concat(), content].concat();
    let framed = |bytes: Vec<u8>| loss_after(|to| to.outgoing.write(&mut to.socket, Kind::Data, &bytes).unwrap());
    // Timely has a few channels, and ignores the rest.
    let on_every_channel = |content: &[u8]| {
        let header = |channel| [channel, 1, 0, 1, content.len() as u64, 0];
        framed((0..16).flat_map(|channel| message(header(channel), content)).collect())
    };
    let causes = [
        loss_after(|to| to.socket.write_all(b"data that has no frame").unwrap()),
        framed(message([1, 1, 5, 6, 1, 0], b"x")),
        framed(message([1, 1, 0, 1, u64::MAX, 0], b"")),
        on_every_channel(b"xyz"),
        on_every_channel(&[0xff; 64]),
    ];
    assert!(causes.iter().all(|cause| cause.contains("make no sense")), "{causes:?}");
    assert!(framed(message([0; 6], b"")).ends_with("has ended before the others"));
    assert!(loss_after(|_| {}).contains("has heard nothing from host 1"));
}
