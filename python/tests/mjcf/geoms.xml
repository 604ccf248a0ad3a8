<mujoco>
  <visual><global azimuth="100" elevation="-25"/></visual>
  <statistic extent="2.4" center="0 0 0.2"/>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".3 .5 .7" rgb2="0 0 0" width="64" height="384"/>
    <texture name="checks" type="2d" builtin="checker" rgb1=".2 .3 .4" rgb2=".6 .7 .8" width="128" height="128"/>
    <texture name="cube" type="cube" builtin="checker" rgb1=".9 .6 .2" rgb2=".3 .2 .1" width="64" height="384"/>
    <material name="floor" texture="checks" texuniform="true" texrepeat="2 2" reflectance=".2"/>
    <material name="flat" texture="checks" texrepeat="2 2"/>
    <material name="cube" texture="cube"/>
    <mesh name="wedge" vertex="-.2 -.2 0  .2 -.2 0  .2 .2 0  -.2 .2 0  0 0 .4"/>
    <hfield name="hills" nrow="3" ncol="4" size=".3 .3 .2 .05" elevation="0 1 0 .5  1 .2 .6 0  0 .8 0 1"/>
  </asset>
  <worldbody>
    <light pos="1 -1 3" dir="-.3 .3 -1"/>
    <light type="directional" dir="1 1 -2" diffuse=".3 .2 .1" castshadow="false"/>
    <camera name="above" pos="0 -1 3" euler="20 0 0" projection="orthographic" fovy="3"/>
    <geom type="plane" size="0 0 .1" material="floor"/>
    <geom type="hfield" hfield="hills" pos="-1.2 .6 .06" rgba=".4 .7 .3 1"/>
    <geom type="mesh" mesh="wedge" pos="1.2 .6 0" rgba=".8 .3 .6 1"/>
    <geom type="sphere" size=".2" pos="-.5 .6 .3" material="flat"/>
    <geom type="box" size=".15 .2 .25" pos="0 .6 .3" euler="0 0 30" material="flat"/>
    <geom type="capsule" size=".12 .2" pos=".6 .6 .4" material="cube"/>
    <geom type="ellipsoid" size=".25 .1 .15" pos="-1 -.3 .2" rgba=".9 .2 .2 1"/>
    <geom type="cylinder" size=".15 .2" pos="-.4 -.3 .25" euler="20 0 0" material="cube"/>
    <geom type="box" size=".15 .15 .15" pos=".9 -.3 .16" rgba=".2 .9 .9 .5"/>
    <body pos=".1 -.3 .5">
      <joint axis="0 1 0"/>
      <geom type="capsule" size=".07" fromto="0 0 0 .4 0 0" rgba=".9 .9 .2 1"/>
    </body>
  </worldbody>
</mujoco>
