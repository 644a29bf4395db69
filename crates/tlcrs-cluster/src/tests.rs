//! Hosts as threads, on loopback addresses.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicU8, Ordering};
use std::thread;
use std::time::Duration;

use tlcrs_engine::{Lost, Network};

use crate::flow::TimelyNetwork;
use crate::frame::Kind;
use crate::handshake::{self, Connection};
use crate::hosts::Hosts;
use crate::mesh;
use crate::secret::Secret;
use crate::settings::Settings;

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

fn secret() -> Secret {
    Secret::new(b"known to the hosts alone").unwrap()
}

fn settings(hosts: &Hosts, index: usize) -> Settings {
    Settings {
        hosts: hosts.clone(),
        index,
        secret: Some(secret()),
        identity: Vec::new(),
        connect_timeout: Duration::from_secs(30),
        host_timeout: TIMEOUT,
        on_loss: Box::new(|_| {}),
    }
}

fn on_each<T: Send>(count: usize, work: impl Fn(TimelyNetwork) -> T + Sync) -> Vec<T> {
    let (hosts, work) = (&hosts(count), &work);
    thread::scope(|scope| {
        let start = |index| scope.spawn(move || work(TimelyNetwork::join(settings(hosts, index)).unwrap()));
        let threads: Vec<_> = (0..count).map(start).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn messages_of_any_size_arrive_and_a_busy_host_is_not_lost() {
    let message = |from: usize, to: usize, size: usize| vec![(from * 16 + to) as u8; size + from];
    for count in [1, 3] {
        let codes = on_each(count, |cluster| {
            let own = cluster.host();
            for size in [0, 1, 3 << 20].into_iter().chain(0..200) {
                let messages = cluster.exchange((0..count).map(|to| message(own, to, size)).collect());
                assert!(messages.unwrap().into_iter().eq((0..count).map(|from| message(from, own, size))));
            }
            if own == 1 {
                thread::sleep(TIMEOUT * 3 / 2);
            }
            cluster.finish(7 + own as u8)
        });
        assert_eq!(codes, vec![Ok(7); count]);
    }
}

#[test]
fn a_host_that_ends_early_is_named() {
    for (parts, cause) in [(true, "has ended before the others"), (false, "has gone away")] {
        let results = on_each(3, |cluster| match cluster.host() {
            1 if parts => cluster.finish(0).err(),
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
        let host = scope.spawn(|| TimelyNetwork::join(settings(&hosts, 0)).unwrap().exchange(vec![Vec::new(); 2]));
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

/// The first message of a host, as one who listens in would have it.
fn recorded_call() -> Vec<u8> {
    let listener = TcpListener::bind(hosts(1).address(0)).unwrap();
    let socket = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    assert!(handshake::call(socket, &secret(), Duration::from_millis(1)).is_err());
    let mut bytes = Vec::new();
    listener.accept().unwrap().0.read_to_end(&mut bytes).unwrap();
    bytes
}

#[test]
fn strangers_learn_nothing_and_hold_up_no_host() {
    let hosts = hosts(2);
    // Nobody is dropped for being slow, so the hosts must get past those that wait.
    let patient = |index| Settings { host_timeout: Duration::from_secs(600), ..settings(&hosts, index) };
    let stranger = |bytes: &[u8]| {
        let mut tries =
            (0..3000).map(|_| TcpStream::connect(hosts.address(0)).inspect_err(|_| thread::sleep(TIMEOUT / 200)));
        let mut socket = tries.find_map(Result::ok).unwrap();
        socket.write_all(bytes).unwrap();
        socket
    };
    thread::scope(|scope| {
        let first = scope.spawn(|| TimelyNetwork::join(patient(0)).unwrap().finish(7));
        let mut strangers = Vec::from([&b"GET / HTTP/1.1\r\n\r\n"[..], b"h", &[0; 48], &[0xff; 500]].map(stranger));
        for guess in [Secret::NONE, Secret::new(b"not what the hosts know").unwrap()] {
            assert!(handshake::call(stranger(b""), &guess, TIMEOUT * 10).is_err());
        }
        let mut repeater = stranger(&recorded_call());
        repeater.read_exact(&mut [0; 48]).unwrap();
        strangers.push(repeater);
        strangers.extend((0..100).map(|_| stranger(b"")));
        assert_eq!(TimelyNetwork::join(patient(1)).unwrap().finish(0), Ok(7));
        assert_eq!(first.join().unwrap(), Ok(7));
        for mut socket in strangers {
            assert_eq!(socket.read(&mut [0]).unwrap_or(0), 0);
        }
    });
}

#[test]
fn nothing_travels_in_the_clear() {
    let [[_, mut outgoing], _] = handshake::connected_ciphers();
    let mut wire = Vec::new();
    outgoing.write(&mut wire, Kind::Hello, b"Ledger.tla").unwrap();
    assert!(!wire.windows(6).any(|bytes| bytes == b"Ledger"));
}

#[test]
fn nothing_is_read_from_the_first_damaged_frame_on() {
    let ([[_, mut cipher], [incoming, _]], mut good) = (handshake::connected_ciphers(), Vec::new());
    let read_all = |mut bytes: &[u8]| {
        let (mut cipher, mut content) = (incoming.clone(), Vec::new());
        let kinds: Vec<_> = std::iter::from_fn(|| cipher.read(&mut bytes, &mut content).ok()).collect();
        (kinds, content)
    };
    cipher.write(&mut good, Kind::Hello, b"ab").unwrap();
    let first = good.len();
    cipher.write(&mut good, Kind::Data, b"cde").unwrap();
    assert_eq!(read_all(&good), (vec![Kind::Hello, Kind::Data], b"abcde".into()));
    for at in 0..good.len() {
        let expected: &[u8] = if at < first { b"" } else { b"ab" };
        assert_eq!(read_all(&good[..at]).1, expected);
        for bit in 0..8 {
            let mut bytes = good.clone();
            bytes[at] ^= 1 << bit;
            assert_eq!(read_all(&bytes).1, expected);
        }
    }
    assert_eq!(read_all(&good[first..]).1, b"");
    assert_eq!(read_all(&good[..first].repeat(2)).1, b"ab");
}
