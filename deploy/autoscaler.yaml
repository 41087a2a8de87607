# Keeps two servers of fleet.yaml ready, besides those in play. It takes over the fleet's `replicas`.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: holdover
spec:
  fleetName: holdover
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 20
