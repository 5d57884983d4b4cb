(* Timing. The clock waits for the devices, so a launch is timed to its end. *)

let seconds_of f count =
  let start = clock () in
  for _ = 1 to count do ignore (f ()) done;
  (clock () -. start) /. float count
[@@private]

(* For a function that is warm. Quick ones run in batches, so that reading the clock does not count. *)
let median_seconds budget f =
  let first = seconds_of f 1 in
  let batch = max 1 (min 1000 (int_of_float (1e-4 /. (first +. 1e-9)))) in
  let count = max (if first > 1.0 then 0 else 2) (min 100 (int_of_float (budget /. (float batch *. first +. 1e-9)))) in
  let times = List.sort compare (first :: List.init count (fun _ -> seconds_of f batch)) in
  List.nth times (count / 2)
[@@private]

(** The median seconds that f () takes, over about a quarter of a second of runs. A first run, which compiles the
    kernels and moves the vectors, is not counted. *)
let time (f : unit -> 'a) : float =
  ignore (f ());
  median_seconds 0.25 f

(* Each unit ends where three digits would round up to 1e+03. *)
let show_seconds t =
  if t >= 0.9995 then Printf.sprintf "%.2f s" t
  else if t >= 0.9995e-3 then Printf.sprintf "%.3g ms" (t *. 1e3)
  else Printf.sprintf "%.3g µs" (t *. 1e6)
[@@private]

(* The line of a report that says what happened. *)
let headline report = List.hd (String.split_on_char '\n' report) [@@private]

(** Runs f () with each device as the default, and shows a table of its time there and of the largest difference
    between the vector that it gives and the first device's. A device that refuses or faults has its reason there. *)
let devices (f : unit -> 'a vector) : unit =
  let chosen = Device.get_default () and all = Device.list_devices () and first = ref None in
  let was_chosen = Device.is_chosen () in
  let measure () =
    (* f may fill one vector each time. *)
    let result = Vector.copy (f ()) in
    if Option.is_none !first then first := Some result;
    [show_seconds (median_seconds 0.1 f); difference (Option.get !first) result]
  in
  let row i device =
    progress i (List.length all);
    Device.set_default device;
    [Device.name device; Device.backend_name device]
    @ try measure () with Kernel_error report | Kernel_fault report -> ["-"; headline report]
  in
  let finally () = (if was_chosen then Device.set_default chosen else Device.forget_choice ()); progress 1 1 in
  Display.rows ["device"; "back end"; "time"; "largest difference"] (Fun.protect ~finally (fun () -> List.mapi row all))
