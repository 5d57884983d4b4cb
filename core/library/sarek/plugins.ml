(* What Sarek_native, Sarek_cuda and their like hold. A Sarek program registers each back end that it wants; isarek
   loads one when its devices are first asked for, so there is nothing left for init to do. *)

module Native_plugin = struct
  (** Does nothing: a back end is loaded when it is first needed. *)
  let init () = ()
end

module Interpreter_plugin = Native_plugin
module Cuda_plugin = Native_plugin
module Opencl_plugin = Native_plugin
module Vulkan_plugin = Native_plugin
module Metal_plugin = Native_plugin
