let attempt f = try Display.interact (fun ui -> ignore (f ui)) with Invalid_argument why -> print_endline why

let () =
  Display.interact (fun ui ->
    Printf.printf "%g %g " (Ui.float ui "a" (0.5, 2.0)) (Ui.float ui "b" ~log:true ~value:10.0 (1.0, 1e6));
    for _ = 1 to 2 do Printf.printf "%d " (Ui.int ui "c" ~value:(-3) ~step:3 (-9, 9)) done;
    Display.interact (fun inner -> print_string (Ui.choice inner "a" ["x"; "y"]));
    Printf.printf " %s %b\n" (Ui.choice ui "d" ~value:"y" ["x"; "y"]) (Ui.bool ui "e" false));
  attempt (fun ui -> Ui.float ui "a" (2.0, 1.0));
  attempt (fun ui -> Ui.float ui "a" (0.0, nan));
  attempt (fun ui -> Ui.float ui "a" ~log:true (0.0, 1.0));
  attempt (fun ui -> Ui.int ui "a" ~value:10 (0, 9));
  attempt (fun ui -> Ui.int ui "a" ~step:0 (0, 9));
  attempt (fun ui -> Ui.int ui "a" (0, max_int));
  attempt (fun ui -> Ui.choice ui "a" []);
  attempt (fun ui -> Ui.choice ui "a" ~value:"z" ["x"]);
  attempt (fun ui -> Ui.bool ui "a" true && Ui.int ui "a" (0, 1) = 0);
  attempt (fun ui -> List.init 65 (fun i -> Ui.bool ui (string_of_int i) true))

(* stdout {|
0.5 10 -3 -3 x y false
Ui.float: the range must be finite and ascending, but it is (2, 1)
Ui.float: the range must be finite and ascending, but it is (0, nan)
Ui.float: with ~log, the range must be positive, but it starts at 0
Ui.int: ~value is 10, but "a" goes from 0 to 9
Ui.int: ~step must be positive, but it is 0
Ui.int: the range goes past the limit of 2^53 - 1 on either side of zero
Ui.choice: the list is empty
Ui.choice: ~value is not among the choices of "a"
Ui.int: two different controls are called "a"
Ui.bool: there are more than the limit of 64 controls
|} *)
