#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Numbers { float a; int x_length; int y_length; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < y_length)
        y[i] = a * x[i] + y[i];
}
