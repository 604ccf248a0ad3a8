<mujoco>
  <visual><global azimuth="100" elevation="-25"/></visual>
  <statistic extent="1.6" center="0 0 0.4"/>
  <asset><material name="mirror" rgba=".5 .5 .6 1" reflectance=".4"/></asset>
  <deformable>
    <skin rgba=".9 .5 .2 1" vertex="-.2 0 0  .2 0 0  .2 0 .5  -.2 0 .5" face="0 1 2  0 2 3">
      <bone body="foot" bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1" vertweight="1 1"/>
      <bone body="arm" bindpos="0 0 .5" bindquat="1 0 0 0" vertid="2 3" vertweight="1 1"/>
    </skin>
  </deformable>
  <worldbody>
    <light pos="0 -1 3" dir="0 .3 -1"/>
    <geom type="box" size="1.2 .8 .05" pos="0 0 -.05" material="mirror"/>
    <site name="hook" pos="0 .3 1" size=".03" rgba="1 0 0 1"/>
    <body name="foot" pos=".6 0 .1"><geom size=".04"/></body>
    <body name="arm" pos=".6 0 .6">
      <joint axis="0 1 0"/>
      <geom type="capsule" size=".03" fromto="0 0 0 .3 0 0"/>
      <site name="tip" pos=".3 0 0"/>
    </body>
    <flexcomp name="cloth" type="grid" count="5 5 1" spacing=".12 .12 .12" pos="-.6 0 .6" dim="2" radius=".01" rgba=".2 .6 .9 1">
      <edge equality="true"/>
      <pin id="4 24"/>
    </flexcomp>
    <flexcomp name="rope" type="grid" count="5 1 1" spacing=".1 .1 .1" pos="0 -.3 .4" dim="1" radius=".025" rgba=".3 .9 .3 1">
      <edge equality="true"/>
      <pin id="0"/>
    </flexcomp>
  </worldbody>
  <tendon><spatial width=".015" rgba=".9 .9 .2 1"><site site="hook"/><site site="tip"/></spatial></tendon>
</mujoco>
