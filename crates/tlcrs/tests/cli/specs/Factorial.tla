---- MODULE Factorial ----
EXTENDS Naturals, Sequences
CONSTANT Last
(* --algorithm Factorial {
  variable result = 1;
  define { Share(n) == 6 \div n }
  procedure Multiply(n)
    variable half = 0;
  {
    test: if (n = Last) { out: result := result + Share(n); return }
          else {
            half := n \div 2;
    down:   call Multiply(n - 1);
          };
    back: result := result * n;
          return;
  }
  {
    main: call Multiply(2);
    tidy: if (result > 100) { huge: skip }
  }
} *)
Small == result < 7
Untitled == [result |-> result]
====
