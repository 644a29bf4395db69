//! The PlusCal translator, from a file's text to its new text, at two sizes.

use criterion::{BenchmarkId, Criterion, Throughput};
use tlcrs_pluscal::{Checksums, Document, Options};

/// A module with about this many lines of algorithm, in steps of ten lines.
fn module(lines: usize) -> String {
    let step = |n: usize| {
        format!(
            "    wait{n}: await queue # <<>> /\\ owner \\in {{0, self}};
      with (message = Head(queue), peer \\in Peers \\ {{self}}) {{
        if (message.kind = \"put\" /\\ message.key > {n}) {{
          store[message.key] := message.value || seen := seen \\cup {{message}};
        }} else {{
          either {{ Send(peer, [kind |-> \"get\", key |-> {n}]) }} or {{ retries := retries + 1 }};
        }};
      }};
    done{n}: assert retries < 10;
      if (owner = self) {{ goto wait{n} }} else {{ call Lock(self, {n}) }};\n"
        )
    };
    let steps: String = (0..lines / 10).map(step).collect();
    format!(
        "---- MODULE Large ----
(* --algorithm Large {{
  variables queue = <<>>, owner = 0, store = <<>>;
  macro Send(to, body) {{ queue := Append(queue, <<to, body>>) }}
  procedure Lock(who, why) {{ lock: await owner = 0; owner := who; return }}
  fair process (Peer \\in Peers) variables seen = {{}}, retries = 0; {{
{steps}  }}
}} *)
====
"
    )
}

fn translate(text: &str) -> String {
    let document = Document::find(text, Default::default()).expect("there is an algorithm");
    let translation = document.translate(&Options::default()).expect("it has no errors");
    document.rewrite(&translation, Checksums::Add).expect("its comment is closed")
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("translate lines of PlusCal");
    for lines in [1_000, 10_000] {
        let text = module(lines);
        group.throughput(Throughput::Elements(lines as u64));
        group.bench_function(BenchmarkId::from_parameter(lines), |bencher| bencher.iter(|| translate(&text)));
    }
    group.finish();
    criterion.final_summary();
}
