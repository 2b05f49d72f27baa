<?xml version="1.0"?>
<!-- A SCARA arm with a camera on its forearm, so it has two ends: tool and camera. -->
<robot name="scara">
  <link name="base"/>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0.17 0 0"/>
      <mass value="4"/>
      <inertia ixx="0.006" iyy="0.045" izz="0.048" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="forearm">
    <inertial>
      <origin xyz="0.12 0 0.03"/>
      <mass value="3"/>
      <inertia ixx="0.008" iyy="0.022" izz="0.02" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="quill">
    <inertial>
      <origin xyz="0 0 0.15"/>
      <mass value="0.6"/>
      <inertia ixx="0.005" iyy="0.005" izz="0.0001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="flange">
    <inertial>
      <origin xyz="0 0 0"/>
      <mass value="0.2"/>
      <inertia ixx="0.0001" iyy="0.0001" izz="0.0002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <link name="tool"/>
  <link name="camera"/>

  <joint name="shoulder" type="revolute">
    <parent link="base"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.3"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.3" upper="2.3" effort="80" velocity="6"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0.35 0 0.05"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.5" upper="2.5" effort="40" velocity="9"/>
  </joint>
  <joint name="plunge" type="prismatic">
    <parent link="forearm"/>
    <child link="quill"/>
    <origin xyz="0.25 0 -0.08"/>
    <axis xyz="0 0 -1"/>
    <limit lower="0" upper="0.2" effort="150" velocity="1.1"/>
  </joint>
  <joint name="twist" type="continuous">
    <parent link="quill"/>
    <child link="flange"/>
    <origin xyz="0 0 -0.02"/>
    <axis xyz="0 0 1"/>
  </joint>
  <joint name="tool_mount" type="fixed">
    <parent link="flange"/>
    <child link="tool"/>
    <origin xyz="0 0 -0.03"/>
  </joint>
  <joint name="camera_mount" type="fixed">
    <parent link="forearm"/>
    <child link="camera"/>
    <origin xyz="0.3 0 0" rpy="3.141592653589793 0 0"/>
  </joint>
</robot>
