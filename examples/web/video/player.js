// Ordinary controls for a <video>. It plays the clip that the visitor picks, or the one at `?clip=ADDRESS`.

export function startPlayer(video) {
  const [button, position, file, status] = document.querySelector("footer").children;

  function open(blob) {
    URL.revokeObjectURL(video.src);
    video.src = URL.createObjectURL(blob);
  }
  file.onchange = () => file.files.length && open(file.files[0]);
  button.onclick = () => (video.paused ? video.play() : video.pause());
  position.oninput = () => (video.currentTime = position.valueAsNumber);

  video.onplay = video.onpause = () => (button.textContent = video.paused ? "Play" : "Pause");
  video.ontimeupdate = () => (position.value = video.currentTime);
  video.onerror = () => (status.value = "This browser cannot play that file.");
  video.onloadeddata = () => {
    position.max = video.duration;
    button.disabled = false;
    status.value = "";
    video.play();
  };

  // It is fetched whole, since a video cannot seek on a server without range requests, such as Python's.
  const address = new URLSearchParams(location.search).get("clip");
  if (!address) return;
  fetch(address)
    .then((response) => (response.ok ? response.blob() : Promise.reject(Error(`status ${response.status}`))))
    .then(open, (error) => (status.value = `Cannot fetch ${address}: ${error.message}`));
}
