let show device = print_endline (Device.backend_name device)
let refused f = try show (f ()) with Failure why -> print_endline (List.hd (String.split_on_char '\n' why))

let%kernel race (v : int32 vector) = v.(0) <- thread_idx_x

let runs ?device () =
  try race ?device ~threads:2 (Vector.create Int32 1); "ran" with Kernel_fault _ -> "was checked"

let () =
  show (Device.get_default ());
  show (Device.get_device_by_name "parallel NATIVE");
  show (Device.get_device_by_name "sequential");
  let interpreter = Device.get_device_by_backend "Interpreter" in
  print_endline (Device.name interpreter);
  Printf.printf "%b\n" (List.hd (List.rev (Device.list_devices ())) = interpreter);
  show (Device.get_device (Device.id interpreter - 1));
  Printf.printf "%s, %s\n" (runs ()) (runs ~device:interpreter ());
  Device.set_default interpreter;
  print_endline (runs ());
  refused (fun () -> Device.get_device 99);
  refused (fun () -> Device.get_device (-1));
  refused (fun () -> Device.get_device_by_name "Native Sequential");
  refused (fun () -> Device.get_device_by_name "");
  refused (fun () -> Device.get_device_by_backend "metal")

(* stdout {|
Native
Native
Interpreter
CPU Interpreter (Sequential)
true
Native
ran, was checked
was checked
Failure: there is no device 99
Failure: there is no device -1
Failure: no device matches "Native Sequential"
Failure: no device matches ""
Failure: this build has no Metal back end
|} *)
(* warning {|
data race on v.(0)
|} *)
