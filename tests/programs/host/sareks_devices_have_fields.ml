type city = {name : string; id : int}

let () = Sarek_native.Native_plugin.init (); Sarek_metal.Metal_plugin.init ()
let describe {Device.framework; name; capabilities = {is_cpu; _}; _} = (framework, name <> "", is_cpu)
let is_native (d : Spoc_core.Device.t) = match d with {framework = "Native"; _} -> true | _ -> false

let () =
  let devices = Device.init ~frameworks:["Metal"; "Interpreter"; "Native"; "Native"] () in
  devices |> Array.iter (fun d ->
      let framework, has_name, is_cpu = describe d in
      Printf.printf "%s %b %b %b %d %d\n" framework has_name is_cpu (is_native d) d.Device.backend_id
        d.capabilities.max_threads_per_block);
  assert (devices.(1) = Device.get_default ());
  assert (devices.(0).Device.capabilities.Spoc_framework.Framework_sig.supports_fp64);
  assert (Array.for_all (fun d -> (Device.all ()).(d.Device.id) = d) (Device.init ()));
  assert (Device.get (Device.count ()) = None);
  print_endline ((fun c -> c.name) {name = "Lyon"; id = 1})
(* stdout {|
Interpreter true true false 0 1024
Native true true true 0 1024
Lyon
|} *)
