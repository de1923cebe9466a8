// Importing the package itself on demand would put all of its commands in the bundle.
export { CreateScheduleCommand, SchedulerClient } from "@aws-sdk/client-scheduler";
