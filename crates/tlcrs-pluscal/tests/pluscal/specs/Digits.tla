---- MODULE Digits ----
EXTENDS Naturals
(* PlusCal options (termination, labelRoot Step) *)
(* --algorithm Digits
  variables number \in 1..200, count = 0;
  procedure Count(rest) begin
    if rest = 0 then return
    elsif rest < 10 then count := count + 1; return
    else count := count + 1; call Count(rest \div 10); return
    end if
  end procedure
  begin
    call Count(number);
    while count > 0 do
      number := number + 1; number := number - 1;
      with one = 1, less \in {count - one} do count := less end with
    end while
  end algorithm *)
====
