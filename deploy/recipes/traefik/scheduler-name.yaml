# Not needed in steer mode. A patch for the gateway's Deployment, since its chart has no value for this field.
spec:
  template:
    spec:
      schedulerName: evenkeel
