//! `tlcrs lsp`, as a client sees it.

mod check;
mod client;
mod completion;
mod diagnostics;
mod fixes;
mod navigation;
mod neovim;
mod rename;
mod robustness;

/// A counter that stops at `Top`, with a config that it passes.
const COUNTER: [(&str, &str); 2] = [
    (
        "Counter.tla",
        "---- MODULE Counter ----
EXTENDS Naturals
CONSTANT Top \\* Where counting ends.
VARIABLES count, flag
Values == 0..Top
Init == count = 0 /\\ flag = FALSE
\\* One more, up to the top.
Up(by) == /\\ count + by <= Top
          /\\ count' = count + by
          /\\ UNCHANGED flag
Reset == count = Top /\\ count' = 0 /\\ flag' = ~flag
Next == Up(1) \\/ Reset
Safe == /\\ count \\in Values
        /\\ count < 9
====
",
    ),
    ("Counter.cfg", "CONSTANT Top = 3\nINIT Init\nNEXT Next\nINVARIANT Safe\n"),
];

/// An algorithm without a translation.
const LOCK: [(&str, &str); 2] = [
    (
        "Lock.tla",
        "---- MODULE Lock ----
EXTENDS Naturals
(* --algorithm Lock {
  variables held = FALSE, \\* Whether anyone has it.
            inside = 0;
  define { Free == ~held }
  macro Set(target, value) { target := value }
  process (Worker \\in 1..2)
    variable turns = 0;
  {
    enter: await Free;
           Set(held, TRUE);
           inside := inside + 1;
    leave: inside := inside - 1;
           held := FALSE;
           turns := 1;
           goto enter;
  }
} *)
Alone == inside <= 1
====
",
    ),
    ("Lock.cfg", "SPECIFICATION Spec\nINVARIANT Alone\n"),
];
